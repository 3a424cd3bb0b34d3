// The character controller, against geometry.

#include <cmath>

#include "physics/lab.h"
#include "warren/save.h"
#include "warren/world_edit.h"

namespace lab {
namespace {

/// A character of radius 0.4 and height 1.8, whose origin is at its feet.
struct Walk : Lab {
  explicit Walk(const Vector3f& at = {}, const CharacterController& settings = {})
      : hero(Make(root, TransformComponent{at}, CapsuleCollider{0.4F, 1, {0, 0.9F, 0}}, settings)) {
  }

  const CharacterController& State() const { return *world.Get<CharacterController>(hero); }
  CharacterController& Control() { return *world.Modify<CharacterController>(hero); }
  Vector3f Feet() const { return Position(hero); }
  /// Its top passes through the origin, and rises along x.
  void Slope(float degrees, float heading = 0) {
    Make(root,
         TransformComponent{
             {}, AxisAngle({0, 0, 1}, degrees * kDegree) * AxisAngle({0, 1, 0}, heading)},
         BoxCollider{{50, 1, 50}, {0, -1, 0}});
  }
  /// Returns the frames for which it was in the air.
  int Go(const Vector3f& velocity, int frames) {
    Control().vMove = velocity;
    int airborne = 0;
    for (int i = 0; i < frames; ++i) {
      Advance(1);
      airborne += State().bGrounded ? 0 : 1;
    }
    return airborne;
  }

  Entity hero;
};

TEST(CharacterTest, ItFallsLandsAndWalksAtTheWantedVelocity) {
  Walk walk({0, 5, 0});
  const Entity floor = walk.Floor();
  EXPECT_EQ(walk.Go({}, 30), 30);
  EXPECT_NEAR(walk.Feet().y, 5 - kG / 8, 1e-3F);
  walk.Go({}, 40);
  EXPECT_EQ(walk.State().ground, floor);
  EXPECT_EQ(walk.Go({3, 7, -4}, 60), 0);
  EXPECT_TRUE(Near(walk.Feet(), {3, 0, -4}, 0.006F));
  EXPECT_TRUE(Near(walk.State().vVelocity, {3, 0, -4}, 1e-3F));
}

TEST(CharacterTest, AJumpHasItsHeightAndNeedsGroundAndACeilingEndsIt) {
  Walk walk;
  walk.Floor();
  walk.Go({}, 5);
  const auto highest = [&] {
    float height = 0;
    do {
      walk.Control().bJump = true;
      walk.Advance(1);
      height = std::max(height, walk.Feet().y);
    } while (!walk.State().bGrounded && walk.world.Time() < 9);
    return height;
  };
  EXPECT_NEAR(highest(), 25 / (2 * kG), 0.01F);
  EXPECT_NEAR(walk.world.Time(), 5 * kFrame + 10 / kG, kFrame);
  EXPECT_FALSE(walk.State().bJump);
  walk.Make(walk.root, At(0, 2.8F, 0), BoxCollider{});
  EXPECT_NEAR(highest(), 0.5F, 0.01F);
}

TEST(CharacterTest, ItClimbsStepsUpToItsStepHeightAtAnySpeed) {
  for (const float limit : {0.3F, 0.6F}) {
    for (const float speed : {0.5F, 3.0F, 12.0F}) {
      for (const float height : {0.1F, limit, limit + 0.03F}) {
        SCOPED_TRACE(testing::Message() << limit << " " << speed << " " << height);
        Walk walk({}, {.fStepHeight = limit});
        walk.Floor();
        walk.Make(walk.root, At(5.5F, 0, 0), BoxCollider{{5, height, 5}});
        walk.Go({}, 1);
        EXPECT_EQ(walk.Go({speed, 0, 0}, static_cast<int>(60 / speed)), 0);
        const float reach = height < 0.4F ? std::sqrt(height * (0.8F - height)) : 0.4F;
        EXPECT_TRUE(Near(walk.Feet(),
                         height <= limit ? Vector3f{1, height, 0} : Vector3f{0.5F - reach, 0, 0},
                         0.015F));
      }
    }
  }
}

TEST(CharacterTest, ItKeepsToTheGroundUpAndDownStairsAndFallsOffACliff) {
  Walk walk;
  walk.Floor();
  for (int i = 1; i <= 8; ++i) {
    const auto step = static_cast<float>(i);
    walk.Make(walk.root, At(3 + 0.15F * step, 0, 0),
              BoxCollider{{2 - 0.15F * step, 0.25F * step, 5}});
  }
  walk.Go({}, 1);
  EXPECT_EQ(walk.Go({2, 0, 0}, 120), 0);
  EXPECT_TRUE(Near(walk.Feet(), {4, 2, 0}, 0.02F));
  EXPECT_EQ(walk.Go({-4, 0, 0}, 60), 0);
  EXPECT_TRUE(Near(walk.Feet(), {0, 0, 0}, 0.05F));
  walk.Go({4, 0, 0}, 70);
  EXPECT_NEAR(static_cast<float>(walk.Go({4, 0, 0}, 90)) * kFrame, std::sqrt(2 * 1.9F / kG), 0.05F);
}

TEST(CharacterTest, ItHoldsOnAGentleSlopeAndFollowsItBothWays) {
  Walk walk({0, 0.5F, 0});
  walk.Slope(40);
  walk.Go({}, 30);
  const Vector3f start = walk.Feet();
  EXPECT_TRUE(Near(start, {0, 0.4F / std::cos(40 * kDegree) - 0.4F, 0}, 0.01F));
  walk.Go({}, 120);
  EXPECT_EQ(walk.Feet(), start);
  EXPECT_TRUE(Near(walk.State().vGroundNormal, {-std::sin(40 * kDegree), std::cos(40 * kDegree), 0},
                   1e-4F));
  const Vector3f uphill = {1, std::tan(40 * kDegree), 0};
  EXPECT_EQ(walk.Go({2, 0, 0}, 60), 0);
  EXPECT_TRUE(Near(walk.Feet(), start + uphill * 2, 0.01F));
  EXPECT_EQ(walk.Go({-30, 0, 0}, 30), 0);
  EXPECT_TRUE(Near(walk.Feet(), start - uphill * 13, 0.01F));
}

TEST(CharacterTest, ItSlidesOffASteepSlopeAndCannotWalkUpIt) {
  Walk walk({3, 3 * std::sqrt(3.0F) + 0.41F, 0});
  walk.Slope(60);
  walk.Floor();
  const Vector3f start = walk.Feet();
  EXPECT_EQ(walk.Go({}, 60), 60);
  EXPECT_NEAR(Length(walk.Feet() - start), kG * std::sin(60 * kDegree) / 2, 0.03F);
  walk.Go({}, 30);
  EXPECT_EQ(walk.Go({5, 0, 2}, 60), 0);
  EXPECT_TRUE(Near(walk.Feet(), {-0.4F * std::tan(30 * kDegree), 0, 2}, 0.015F));
}

TEST(CharacterTest, WedgedBetweenSteepSlopesItCanJump) {
  for (const int sides : {2, 3, 5}) {
    Walk walk({0.1F, 2, 0});
    for (int i = 0; i < sides; ++i)
      walk.Slope(60, 2 * kPi * static_cast<float>(i) / static_cast<float>(sides));
    walk.Go({}, 90);
    EXPECT_TRUE(Near(walk.Feet(), {0, 0.4F, 0}, 0.015F)) << sides;
    EXPECT_EQ(walk.Go({}, 10), 0) << sides;
    walk.Control().bJump = true;
    walk.Go({}, 30);
    EXPECT_GT(walk.Feet().y, 1.6F) << sides;
  }
}

TEST(CharacterTest, ItSlidesAlongAWallAndStopsInACorner) {
  Walk walk;
  walk.Floor();
  for (int i = 0; i < 6; ++i)
    walk.Make(walk.root, At(1.5F, 1, static_cast<float>(i)), BoxCollider{{0.5F, 1, 0.5F}});
  walk.Make(walk.root, At(0, 1, 4.01F), BoxCollider{{9, 1, 0.01F}});
  walk.Go({3, 0, 2}, 60);
  EXPECT_TRUE(Near(walk.Feet(), {0.6F, 0, 2}, 0.01F));
  walk.Go({300, 0, 200}, 10);
  EXPECT_TRUE(Near(walk.Feet(), {0.6F, 0, 3.6F}, 0.01F));
  EXPECT_TRUE(Near(walk.State().vVelocity, {}, 1e-3F));
}

TEST(CharacterTest, ItRidesAPlatformThatMovesAndTurnsAndJumpsWithItsSpeed) {
  for (const float lift : {-3.0F, 3.0F}) {
    Walk walk({2, 0, 0});
    const Entity deck = walk.Make(walk.root, RigidBody{.bKinematic = true},
                                  BoxCollider{{5, 0.5F, 5}, {0, -0.5F, 0}});
    walk.Go({}, 2);
    const auto ride = [&](int frames, const Vector3f& velocity, float turn) {
      int airborne = 0;
      for (int i = 0; i < frames; ++i) {
        TransformComponent& place = *walk.world.Modify<TransformComponent>(deck);
        place = {place.position + velocity * kFrame,
                 place.rotation * AxisAngle({0, 1, 0}, turn * kFrame)};
        airborne += walk.Go({}, 1);
      }
      return airborne;
    };
    EXPECT_EQ(ride(60, {1, lift, 0}, kPi / 2), 0);
    EXPECT_TRUE(Near(walk.Feet(), {1, lift, -2}, 0.01F));
    walk.Control().bJump = true;
    EXPECT_NEAR(ride(90, {4, lift, 0}, 0), 60 * 10 / kG, 3);
    EXPECT_TRUE(Near(walk.Feet(), {7, 2.5F * lift, -2}, 0.1F));
  }
}

TEST(CharacterTest, MovedAlongWithItsGroundItKeepsItsPlaceOnIt) {
  for (const bool kinematic : {false, true}) {
    Walk walk({1, 0, 0});
    const Entity section = walk.Make(walk.root, At(0, 0, 0), MatrixComponent{});
    walk.Make(section, RigidBody{.bDynamic = false, .bKinematic = kinematic},
              BoxCollider{{2, 0.5F, 2}, {0, -0.5F, 0}});
    walk.world.SetParent(walk.hero, section);
    walk.Go({}, 5);
    for (const float leap : {1000.0F, 0.1F, 0.1F, -3.0F}) {
      walk.world.Modify<TransformComponent>(section)->position.x += leap;
      EXPECT_EQ(walk.Go({}, 1), 0);
      EXPECT_TRUE(Near(walk.world.Get<TransformComponent>(walk.hero)->position, {1, 0, 0}, 0.01F));
    }
    EXPECT_NEAR(walk.Feet().x, 998.2F, 0.01F);
  }
}

TEST(CharacterTest, FarFromTheOriginItKeepsASlowPace) {
  for (const float x : {1e4F, 1e5F}) {
    Walk walk({x, 0, 0});
    walk.Make(walk.root, At(x, -1, 0), BoxCollider{{9, 1, 9}});
    walk.Go({0.2F, 0, 0}, 300);
    EXPECT_NEAR(walk.Feet().x - x, 1, 0.01F) << x;
  }
}

TEST(CharacterTest, ATeleportGivesItNoSpeed) {
  Walk walk;
  const Entity deck =
      walk.Make(walk.root, RigidBody{.bKinematic = true}, BoxCollider{{5, 0.5F, 5}, {0, -0.5F, 0}});
  walk.Go({}, 5);
  walk.world.Modify<TransformComponent>(deck)->position.x = 100;
  walk.Control().bJump = true;
  walk.Go({}, 90);
  EXPECT_TRUE(Near(walk.Feet(), {100, 0, 0}, 0.01F));

  walk.world.Modify<TransformComponent>(deck)->position.x += 0.1F;
  walk.world.Modify<TransformComponent>(walk.hero)->position = {0, 50, 0};
  walk.Go({}, 30);
  EXPECT_EQ(walk.Feet().x, 0);
}

TEST(CharacterTest, ItRidesADynamicRaftWithoutHoldingItBack) {
  Walk walk;
  const Entity raft = walk.Make(walk.root, At(0, -0.5F, 0), Drifting(), BoxCollider{{2, 0.5F, 2}});
  walk.Go({}, 5);
  walk.world.Modify<RigidBody>(raft)->vVelocity = {2, 1, 0};
  EXPECT_EQ(walk.Go({}, 60), 0);
  EXPECT_TRUE(Near(walk.Feet(), {2, 1, 0}, 0.01F));
}

TEST(CharacterTest, ItPushesWhatItsForceCanSlideAndIsPushedByAKinematicWall) {
  for (const float mass : {5.0F, 150.0F}) {
    Walk walk;
    walk.Floor();
    const Entity crate =
        walk.Make(walk.root, At(1.4F, 0.5F, 0), RigidBody{.fMass = mass}, BoxCollider{});
    walk.Go({}, 150);
    walk.Go({1, 0, 0}, 150);
    // Friction holds a crate of more than 102 against a force of 500.
    EXPECT_NEAR(walk.Feet().x, mass < 102 ? 2.4F : 0.5F, mass < 102 ? 0.12F : 0.02F);
    EXPECT_NEAR(walk.Position(crate).x - walk.Feet().x, 0.9F, 0.02F);
  }
  Walk walk;
  walk.Floor();
  const Entity wall =
      walk.Make(walk.root, At(-1, 1, 0), RigidBody{.bKinematic = true}, BoxCollider{{0.1F, 1, 5}});
  for (int frame = 0; frame < 60; ++frame) {
    walk.world.Modify<TransformComponent>(wall)->position.x += 3 * kFrame;
    walk.Advance(1);
  }
  EXPECT_TRUE(Near(walk.Feet(), {2.5F, 0, 0}, 0.01F));
}

TEST(CharacterTest, ItRaisesSignalsStopsBodiesAndKeepsToItsMasks) {
  Walk walk;
  const Entity floor = walk.Floor();
  const Entity zone = walk.Make(walk.root, At(2, 1, 0), BoxCollider{.bIsTrigger = true});
  walk.Make(walk.root, At(3, 1, 0), BoxCollider{}, CollisionMasks{0});
  const Entity rival = walk.Make(walk.root, At(6, 1, 0), CharacterController{});
  walk.Go({4, 0, 0}, 120);
  EXPECT_NEAR(walk.Feet().x, 5.1F, 0.01F);
  EXPECT_THAT(Heard().entered, ElementsAre(std::pair(zone, walk.hero)));
  EXPECT_EQ(Heard().exited, Heard().entered);
  std::vector<Entity> met;
  for (const Bump& bump : Heard().bumps) {
    if (bump.self == walk.hero && bump.collision.first_contact) met.push_back(bump.other);
  }
  EXPECT_THAT(met, ElementsAre(floor, rival));
  const Entity shot =
      walk.Make(walk.root, At(5.1F, 1, 9), Drifting({0, 0, -200}), SphereCollider{0.1F});
  walk.Go({}, 10);
  EXPECT_NEAR(walk.Position(shot).z, 0.5F, 0.02F);
}

TEST(CharacterTest, SteppingOneAloneRepeatsWhatTheSystemDidFromTheComponents) {
  Walk walk({-5, 0, 0.3F});
  walk.Floor();
  walk.Spawn("Mound");
  const Entity bystander = walk.Make(walk.root, At(0, 99, 9), RigidBody{}, SphereCollider{});
  walk.Go({3, 0, 0}, 5);
  walk.Control().bJump = true;
  const CharacterController before = walk.State();
  const Vector3f start = walk.Feet();
  walk.Advance(20, 6 * kFrame);
  const CharacterController after = walk.State();
  const Vector3f end = walk.Feet();
  const Vector3f others = walk.Position(bystander);

  walk.Control() = before;
  walk.world.Modify<TransformComponent>(walk.hero)->position = start;
  Heard() = {};
  for (int step = 0; step < 120; ++step) ASSERT_TRUE(StepCharacter(walk.world, walk.hero, kFrame));
  EXPECT_EQ(walk.Feet(), end);
  EXPECT_TRUE(Equal(walk.State(), after));
  EXPECT_EQ(walk.Position(bystander), others);
  EXPECT_THAT(Heard().bumps, IsEmpty());
  walk.Control().bManualStep = true;
  walk.Advance(5);
  EXPECT_EQ(walk.Feet(), end);
}

TEST(CharacterTest, ItWalksTrueFarFromTheOriginAndUnderOtherGravity) {
  Walk walk({1e6F, 0, 0});
  walk.world.Add(walk.root, PhysicsScene{{0, 0, -5}});
  walk.Make(walk.root, At(1e6F, 0, -2), BoxCollider{{99, 99, 1}});
  walk.Go({0.5F, 0, 0}, 120);
  EXPECT_TRUE(walk.State().bGrounded);
  EXPECT_TRUE(Near(walk.Feet(), {1e6F + 1, 0, -0.6F}, 0.01F));
}

TEST_F(PhysicsTest, AReplicasCharacterMovesOnlyWhenItIsSteppedAlone) {
  Entity replica;
  ASSERT_TRUE(WorldEdit::Apply(world, {.reason = LoadReason::kReplicate}, [&](WorldEdit& edit) {
    replica = edit.Create(root);
    edit.Set(replica, CharacterController{});
  }));
  Advance(5);
  EXPECT_EQ(Position(replica), Vector3f());
  ASSERT_TRUE(StepCharacter(world, replica, 1));
  EXPECT_NEAR(Position(replica).y, -kG / 2, 1e-4F);
}

TEST_F(PhysicsTest, EachBadCharacterIsReportedOnceAndStaysPut) {
  const auto expect = [&](const auto&... components) {
    const Entity odd = Make(root, Identifier{"odd"}, components...);
    Advance(3);
    EXPECT_THAT(Reported(), ElementsAre("W0617"));
    EXPECT_THAT(StepCharacter(world, odd, kFrame).ToString(), testing::HasSubstr("'odd'"));
    EXPECT_EQ(Position(odd), Vector3f());
    world.Destroy(odd);
  };
  expect(CharacterController{{NAN, 0, 0}});
  expect(CharacterController{.fMaxSlopeDegrees = 90});
  expect(CharacterController{}, CapsuleCollider{.bIsTrigger = true});
  expect(CharacterController{}, CapsuleCollider{0.01F});
  EXPECT_FALSE(StepCharacter(world, Make(root, CharacterController{}), NAN));
  EXPECT_FALSE(StepCharacter(world, Entity(), kFrame));
}

TEST(Characters, UnloadingOneOrItsGroundCutsNothingThatMatters) {
  Walk walk({0, 0.01F, 0});
  const Entity floor = walk.Floor();
  walk.Go({}, 5);
  ASSERT_EQ(walk.State().ground, floor);
  for (const bool of_hero : {false, true}) {
    const Result<std::string> bytes = Unload(walk.world, of_hero ? walk.hero : floor);
    EXPECT_EQ(bytes.ToString(), "");
    const Entity back = *LoadFromMemory(walk.world, *bytes);
    if (of_hero) walk.hero = back;
    walk.Go({}, 3);
    EXPECT_TRUE(walk.State().bGrounded);
    EXPECT_NEAR(walk.Feet().y, 0.005, 1e-3);
  }
}

}  // namespace
}  // namespace lab
