// Motion and signals, against geometry and the laws of mechanics.

#include <algorithm>
#include <cmath>
#include <random>

#include "physics/lab.h"

namespace lab {
namespace {

TEST_F(PhysicsTest, ABallFallsOnABoxAndRestsThere) {
  const Entity floor = Floor();
  const Entity ball = Make(root, At(3, 5, -2), RigidBody{}, SphereCollider{0.5F});
  Advance(30);
  EXPECT_TRUE(Near(Velocity(ball), {0, -kG / 2, 0}, 1e-3F));
  EXPECT_NEAR(Position(ball).y, 5 - kG / 8, 0.05F);
  EXPECT_THAT(Heard().bumps, IsEmpty());
  while (Heard().bumps.empty() && world.Time() < 2) Advance(1);

  EXPECT_NEAR(world.Time(), std::sqrt(2 * 4.5F / kG), 2 * kFrame);
  ASSERT_EQ(Heard().bumps.size(), 2);
  for (const auto& [self, other, collision] : Heard().bumps) {
    EXPECT_EQ(other, self == ball ? floor : ball);
    EXPECT_TRUE(Near(collision.normal, {0, self == ball ? 1.0F : -1.0F, 0}, 1e-3F));
    EXPECT_TRUE(Near(collision.point, {3, -collision.depth / 2, -2}, 0.01F));
    EXPECT_TRUE(collision.first_contact);
  }
  Heard() = {};
  Advance(300);
  EXPECT_TRUE(Near(world.Get<MatrixComponent>(ball)->matrix.Position(), {3, 0.5F, -2}, 0.01F));
  EXPECT_EQ(Velocity(ball), Vector3f());
  EXPECT_EQ(Heard().bumps.size(), 600);
  for (const Bump& bump : Heard().bumps) ASSERT_FALSE(bump.collision.first_contact);
}

TEST_F(PhysicsTest, OverlappingSpheresReportTheirDepthAlongTheLineOfCentres) {
  const Entity a = Make(root, At(0, 0, 0), RigidBody{.bKinematic = true}, SphereCollider{3});
  Make(root, At(3, 4, 0), SphereCollider{2.5F});
  Advance(1);
  ASSERT_EQ(Heard().bumps.size(), 2);
  const Collision& hit = Heard().bumps[Heard().bumps[0].self == a ? 0 : 1].collision;
  EXPECT_NEAR(hit.depth, 0.5F, 1e-4F);
  EXPECT_TRUE(Near(hit.normal, {-0.6F, -0.8F, 0}, 1e-4F));
  EXPECT_TRUE(Near(hit.point, Vector3f{0.6F, 0.8F, 0} * 2.75F, 1e-4F));
}

TEST_F(PhysicsTest, EachShapeRestsAtTheHeightOfItsScaledSize) {
  Floor();
  const Entity box =
      Make(root, At(0, 3, 0), RigidBody{}, BoxCollider{{1, 0.25F, 1}}, ScaleComponent{{1, -2, 1}});
  const Entity upright = Make(root, At(5, 3, 0), RigidBody{.lockRotation = {true, true, true}},
                              CapsuleCollider{0.5F, 2});
  const Entity lying = Make(root, TransformComponent{{10, 3, 0}, AxisAngle({0, 0, 1}, kPi / 2)},
                            RigidBody{}, CapsuleCollider{0.5F, 2});
  const Entity offset = Make(root, At(15, 3, 0), RigidBody{}, SphereCollider{0.5F, {0, -1, 0}},
                             ScaleComponent{{2, 2, 2}});
  Advance(180);
  EXPECT_TRUE(Near(Position(box), {0, 0.5F, 0}, 0.03F));
  EXPECT_NEAR(std::abs(world.Get<TransformComponent>(box)->rotation.w), 1, 1e-3F);
  EXPECT_TRUE(Near(Position(upright), {5, 1.5F, 0}, 0.02F));
  EXPECT_NEAR(Position(lying).y, 0.5F, 0.02F);
  EXPECT_TRUE(Near(Position(offset), {15, 3, 0}, 0.02F));
}

TEST_F(PhysicsTest, AStackOfBoxesStandsAndGoesToSleep) {
  Floor();
  Entity top;
  for (int i = 0; i < 10; ++i) {
    const float off_centre = static_cast<float>(i % 3) / 100;
    top = Make(root, At(off_centre, 0.5F + static_cast<float>(i), 0), RigidBody{}, BoxCollider{});
  }
  Advance(600);
  EXPECT_TRUE(Near(Position(top), {0, 9.5F, 0}, 0.1F));
  EXPECT_EQ(Velocity(top), Vector3f());
}

TEST_F(PhysicsTest, UsagisShipHasItsDensityDampingAndBounce) {
  const Entity ship = *world.SpawnEntityFromTemplate("Ship", root);
  EXPECT_EQ(world.Get<SphereCollider>(ship)->material.eFrictionCombineMode, CombineMode_MIN);
  world.Modify<RigidBody>(ship)->vImpulse = {0.25F * 4 / 3 * kPi * 8 * 10, 0, 0};
  Advance(60);
  EXPECT_TRUE(Near(Velocity(ship), {10 * std::exp(-3.0F), 0, 0}, 1e-3F));
  Make(root, At(20, 0, 0), BoxCollider{{0.01F, 9, 9}});
  world.Modify<RigidBody>(ship)->vVelocity = {600, 0, 0};
  Advance(10);
  EXPECT_TRUE(Near(Velocity(ship), {-600 * std::exp(-0.5F), 0, 0}, 2));
}

TEST(MaterialsTest, TheLaterCombineModeDecidesTheBounce) {
  const std::pair<CombineMode, float> cases[] = {{CombineMode_AVERAGE, 0.6F},
                                                 {CombineMode_MIN, 0.4F},
                                                 {CombineMode_MULTIPLY, 0.32F},
                                                 {CombineMode_MAX, 0.8F}};
  for (const auto& [mode, bounce] : cases) {
    for (const float gap : {0.0F, 0.004F, 0.05F}) {
      Lab lab;
      lab.Floor({.fBounciness = 0.8F, .eRestitutionCombineMode = std::min(mode, CombineMode_MIN)});
      const Entity ball = lab.Make(
          lab.root, At(0, 2 + gap, 0), Drifting({0, -6, 0}),
          SphereCollider{.material = {.fBounciness = 0.4F, .eRestitutionCombineMode = mode}});
      lab.Advance(30);
      EXPECT_TRUE(Near(lab.Velocity(ball), {0, 6 * bounce, 0}, 0.02F)) << mode << " " << gap;
    }
  }
}

TEST_F(PhysicsTest, StaticFrictionHoldsABoxAndDynamicFrictionSlowsIt) {
  Floor({.fDynamicFriction = 0.5F,
         .fStaticFriction = 1,
         .eFrictionCombineMode = CombineMode_MULTIPLY});
  const Entity box =
      Make(root, At(0, 0.1F, 0), RigidBody{}, BoxCollider{{1, 0.1F, 1}, {}, {0.4F, 0.8F}});
  Advance(20);
  for (int i = 0; i < 60; ++i) {
    world.Modify<RigidBody>(box)->vForce.x = 0.5F * kG;
    Advance(1);
  }
  EXPECT_NEAR(Position(box).x, 0, 0.01F);
  world.Modify<RigidBody>(box)->vVelocity.x = 5;
  Advance(60);
  EXPECT_NEAR(Velocity(box).x, 5 - 0.2F * kG, 0.05F);
}

TEST(LoadsTest, ForcesAndImpulsesActAlikeAtAnyFrameRate) {
  for (const int rate : {20, 60, 144}) {
    Lab lab;
    RigidBody heavy = Drifting();
    heavy.fMass = 5;
    heavy.vImpulse = {0, 0, 10};
    heavy.vAngularImpulse = {0, 2, 0};
    const Entity ball = lab.Make(lab.root, heavy, SphereCollider{});  // Its inertia is 2.
    for (int i = 0; i < rate; ++i) {
      lab.world.Modify<RigidBody>(ball)->vForce.x += 15;
      lab.world.Modify<RigidBody>(ball)->vTorque.y += 4;
      lab.Advance(1, 1.0F / static_cast<float>(rate));
    }
    EXPECT_TRUE(Near(lab.Position(ball), {1.525F, 0, 2}, 1e-3F)) << rate;
    lab.Advance(10);
    EXPECT_TRUE(Near(lab.Velocity(ball), {3, 0, 2}, 1e-3F)) << rate;
    EXPECT_TRUE(Near(lab.world.Get<RigidBody>(ball)->vAngularVelocity, {0, 3, 0}, 1e-3F)) << rate;
  }
}

TEST_F(PhysicsTest, NothingInTheSimulationTakesALockedBodyOutOfItsPlane) {
  // The slope would send it along z.
  Make(root, TransformComponent{{0, -1, 0}, AxisAngle({1, 0, 0}, 0.3F)}, BoxCollider{{50, 1, 50}});
  const Entity box = Make(root, TransformComponent{{0, 3, 0.25F}, AxisAngle({0, 0, 1}, 0.3F)},
                          RigidBody{.lockPosition = {.z = true},
                                    .lockRotation = {.x = true, .y = true},
                                    .vVelocity = {1, 0, 5},
                                    .vAngularVelocity = {3, 2, 0}},
                          BoxCollider{{1, 0.25F, 0.5F}});
  for (int frame = 0; frame < 240; ++frame) {
    RigidBody& body = *world.Modify<RigidBody>(box);
    body.vForce.z = body.vImpulse.z = body.vTorque.x = body.vAngularImpulse.y = 1;
    Advance(1);
    const auto& transform = *world.Get<TransformComponent>(box);
    ASSERT_EQ(transform.position.z, 0.25F);
    ASSERT_TRUE(Near({transform.rotation.x, transform.rotation.y, Velocity(box).z}, {}, 1e-6F));
  }
  // It has fallen flat, and its edge at z = -0.25 rests on the slope.
  EXPECT_NEAR(world.Get<TransformComponent>(box)->rotation.z, 0, 0.01F);
  EXPECT_NEAR(Position(box).y, 0.25F + 1 / std::cos(0.3F) - 1 + 0.25F * std::tan(0.3F), 0.02F);

  world.Modify<TransformComponent>(box)->position = {0, 9, 2};
  Advance(1);
  EXPECT_EQ(Position(box).z, 2);
  world.Modify<RigidBody>(box)->lockPosition = {.y = true};
  world.Modify<RigidBody>(box)->vVelocity = {0, 0, 1};
  const float height = Position(box).y;
  Advance(60);
  EXPECT_TRUE(Near(Position(box), {0, height, 3}, 1e-3F));
}

TEST_F(PhysicsTest, ATiltedBodyOnAnAxleHasTheInertiaAboutThatAxle) {
  RigidBody rod = Drifting();
  rod.lockRotation = {.x = true, .y = true};
  rod.fMass = 3;
  const Entity body = Make(root, TransformComponent{{}, AxisAngle({0, 1, 0}, kPi / 4)}, rod,
                           BoxCollider{{4, 0.5F, 0.5F}});
  // It is 0.5 about the rod's length and 16.25 across it, and the axle is half way between.
  constexpr float kInertia = (0.5F + 16.25F) / 2;
  world.Modify<RigidBody>(body)->vAngularImpulse = {7, 0, kInertia};
  for (int frame = 0; frame < 20; ++frame) {
    world.Modify<RigidBody>(body)->vTorque = {0, 7, 2 * kInertia};
    Advance(1, 3 * kFrame);
  }
  EXPECT_TRUE(Near(world.Get<RigidBody>(body)->vAngularVelocity, {0, 0, 3}, 1e-3F));
}

TEST_F(PhysicsTest, TheSceneSetsGravityAndBoundsTheStepsOfALongFrame) {
  world.Add(root, PhysicsScene{{2, 0, 0}, 10, 3});
  const Entity ball = Make(root, RigidBody{});
  Advance(100, 0);
  Advance(1, 0.09F);
  EXPECT_EQ(Velocity(ball), Vector3f());
  Advance(1, 0.01F);
  EXPECT_TRUE(Near(Velocity(ball), {0.2F, 0, 0}, 1e-5F));
  Advance(1, 1e9F);
  Advance(1, 0);
  EXPECT_TRUE(Near(Velocity(ball), {0.8F, 0, 0}, 1e-5F));
}

TEST_F(PhysicsTest, ChildCollidersMakeOneBodyWithTheirOwnMaterials) {
  const Entity bar = Make(root, RigidBody{.bDisableGravity = true, .fMass = 9});
  Make(bar, At(-3, 0, 0), SphereCollider{1});
  const Entity big =
      Make(Make(bar, At(1, 0, 0), MatrixComponent{}), At(2, 0, 0), SphereCollider{2});
  // The masses are 1 and 8, so the centre is at 7/3.
  const float inertia = 0.4F + 256.0F / 9 + 8 * (1.6F + 4.0F / 9);
  world.Modify<RigidBody>(bar)->fAngularDamping = 0;
  world.Modify<RigidBody>(bar)->vAngularImpulse = {0, inertia * kPi, 0};
  Advance(60);
  EXPECT_TRUE(Near(Position(bar), {14.0F / 3, 0, 0}, 0.01F));

  world.Modify<RigidBody>(bar)->vAngularVelocity = {};
  world.Modify<RigidBody>(bar)->bKinematic = true;
  world.Modify<SphereCollider>(big)->material.fBounciness = 1;
  const Entity on_big = Make(root, At(5.0F / 3, 4, 0), Drifting({0, -4, 0}), SphereCollider{});
  const Entity on_small = Make(root, At(23.0F / 3, 3, 0), Drifting({0, -4, 0}), SphereCollider{});
  Advance(30);
  EXPECT_NEAR(Velocity(on_big).y, 2, 0.05F);
  EXPECT_NEAR(Velocity(on_small).y, 0, 0.05F);
  ASSERT_FALSE(Heard().bumps.empty());
  for (const Bump& bump : Heard().bumps) EXPECT_TRUE(bump.self == bar || bump.other == bar);
}

TEST(KinematicTest, APlatformCarriesABoxAtAnyFrameRate) {
  for (const int rate : {20, 60, 120}) {
    Lab lab;
    const Entity lift =
        lab.Make(lab.root, RigidBody{.bKinematic = true}, BoxCollider{{9, 0.5F, 9}});
    const Entity box = lab.Make(lab.root, At(0, 1, 0), RigidBody{}, BoxCollider{});
    lab.Advance(200);
    const float dt = 1.0F / static_cast<float>(rate);
    for (int i = 0; i < 2 * rate; ++i) {
      lab.world.Modify<TransformComponent>(lift)->position += Vector3f{1, 0.5F, 0} * dt;
      lab.Advance(1, dt);
    }
    EXPECT_TRUE(Near(lab.Position(lift), {2, 1, 0}, 1e-3F));
    EXPECT_TRUE(Near(lab.Velocity(box), {1, 0.5F, 0}, 0.05F)) << rate;
    EXPECT_NEAR(lab.Position(box).y, 2, 0.03F) << rate;
  }
}

TEST(KinematicTest, ALoadKeepsThePlatformsSpeedInFramesThatAreNoWholeSteps) {
  for (const float rate : {50.0F, 75.0F, 144.0F}) {
    Lab lab;
    const Entity lift =
        lab.Make(lab.root, RigidBody{.bKinematic = true}, BoxCollider{{9, 0.5F, 9}});
    const Entity box = lab.Make(lab.root, At(0, 1, 0), RigidBody{}, BoxCollider{});
    const auto offset = [&] { return lab.Position(box) - lab.Position(lift); };
    const auto ride = [&] {
      for (int i = 0; i < 300; ++i) {
        const float dt = (i % 3 == 0 ? 1.2F : 0.9F) / rate;
        lab.world.Modify<TransformComponent>(lift)->position += Vector3f{2, 2, 0} * dt;
        lab.Advance(1, dt);
        ASSERT_NEAR(offset().y, 1, 0.1F) << rate << " " << i;
      }
    };
    ride();
    const Vector3f before = offset();
    ride();
    EXPECT_TRUE(Near(offset(), before, 0.1F)) << rate;
  }
}

TEST_F(PhysicsTest, FastBodiesHitThinWallsAndEachOther) {
  Make(root, At(7, 0, 0), BoxCollider{{0.01F, 50, 50}});
  RigidBody swept = Drifting({300, 0, 0});
  const Entity single = Make(root, At(0, 5, 0), swept, SphereCollider{0.1F});
  const Entity compound =
      Make(root, At(0, 10, 0), swept, SphereCollider{0.1F}, BoxCollider{{0.3F, 0.05F, 0.05F}});
  const Entity left = Make(root, At(-32, 20, 0), swept, SphereCollider{0.1F});
  swept.vVelocity.x = -300;
  const Entity right = Make(root, At(-8, 20, 0), swept, SphereCollider{0.1F});
  Advance(10);
  EXPECT_NEAR(Position(single).x, 6.89F, 0.05F);
  EXPECT_LT(Position(compound).x, 7);
  EXPECT_NEAR(Position(left).x, -20.1F, 0.05F);
  EXPECT_NEAR(Position(right).x, -19.9F, 0.05F);
}

TEST_F(PhysicsTest, AFastBoxThatHitsWithACornerDoesNotSpinThroughAWall) {
  Make(root, At(20, 0, 0), BoxCollider{{0.02F, 200, 200}});
  for (int i = 0; i < 100; ++i) {
    const auto n = static_cast<float>(i);
    const Entity box =
        Make(root, TransformComponent{.rotation = AxisAngle({1, n / 30, 2}, n)},
             BoxCollider{{0.1F, 0.1F, 0.3F}}, RigidBody{.vVelocity = {100 + 9 * n, n, 0}});
    Advance(25);
    EXPECT_LT(Position(box).x, 20) << i;
    world.Destroy(box);
  }
}

TEST_F(PhysicsTest, MasksLetBodiesPassThroughEachOther) {
  world.Add(Floor(), CollisionMasks{2, 4});
  const auto drop = [&](float x, CollisionMasks masks) {
    return Make(root, At(x, 1, 0), RigidBody{}, SphereCollider{}, masks);
  };
  const Entity held = drop(0, {4, 2});
  const Entity unwanted = drop(5, {8, 2});
  const Entity unwilling = drop(10, {4, 8});
  Advance(60);
  EXPECT_NEAR(Position(held).y, 1, 0.01F);
  EXPECT_LT(Position(unwanted).y, -3);
  EXPECT_LT(Position(unwilling).y, -3);
}

TEST_F(PhysicsTest, AShellThatTouchesTwoTanksHitsOnce) {
  for (const float z : {-1.0F, 1.0F})
    Make(root, At(5, 0, z), RigidBody{.bKinematic = true}, BoxCollider{{1, 1, 0.9F}});
  const Entity shell = Make(root, Drifting({10, 0, 0}), SphereCollider{}, Shell{});
  Advance(10, 0.1F);
  EXPECT_FALSE(world.Exists(shell));
  EXPECT_EQ(Heard().bumps.size(), 2);
}

TEST_F(PhysicsTest, ATriggerIsEnteredAndLeftAtItsSurfaceAndStopsNothing) {
  const Entity zone = Make(root, SphereCollider{.fRadius = 4, .bIsTrigger = true});
  Make(root, At(0, -3, 0), BoxCollider{});
  Make(root, At(-10, 3.9F, 3.9F), Drifting({6, 0, 0}), SphereCollider{});  // Meets only its bounds.
  const Entity ball = Make(root, At(-10, 3, 0), Drifting({6, 0, 0}), SphereCollider{});
  while (Heard().entered.empty() && world.Time() < 4) Advance(1);
  EXPECT_NEAR(Position(ball).x, -3.95F, 0.06F);
  while (Heard().exited.empty() && world.Time() < 4) Advance(1);
  EXPECT_NEAR(Position(ball).x, 4.05F, 0.06F);
  EXPECT_THAT(Heard().entered, ElementsAre(std::pair(zone, ball)));
  EXPECT_EQ(Heard().exited, Heard().entered);
  EXPECT_THAT(Heard().bumps, IsEmpty());
  EXPECT_EQ(Velocity(ball), (Vector3f{6, 0, 0}));
}

TEST_F(PhysicsTest, AChildsTriggerMovesWithItsBodyAndHearsOfADestroyedVisitor) {
  const Entity ship = Make(root, Drifting({6, 0, 0}), SphereCollider{});
  const Entity radar =
      Make(ship, At(0, 2, 0), BoxCollider{.vExtents = {2, 2, 2}, .bIsTrigger = true});
  const Entity rock = Make(root, At(8, 3, 0), SphereCollider{});
  Advance(48);
  EXPECT_THAT(Heard().entered, IsEmpty());
  Advance(4);
  EXPECT_THAT(Heard().entered, ElementsAre(std::pair(radar, rock)));
  world.Destroy(rock);
  Advance(4);
  EXPECT_EQ(Heard().exited, Heard().entered);
}

TEST_F(PhysicsTest, ABodyDeepInsideATriggerStaysInsideWhileItSleeps) {
  for (const float x : {0.0F, 100.0F, 200.0F}) {
    Make(root, At(x, 0, 0), BoxCollider{.vExtents = {20, 20, 20}, .bIsTrigger = true});
    Make(root, At(x, 0, 0), SphereCollider{.fRadius = 20, .bIsTrigger = true});
    Make(root, At(x, 0, 0), CapsuleCollider{.fRadius = 20, .bIsTrigger = true});
  }
  Make(root, At(0, 0, 0), Drifting(), SphereCollider{});
  Make(root, At(100, 0, 0), Drifting(), BoxCollider{});
  Make(root, At(200, 0, 0), Drifting(), CapsuleCollider{});
  Advance(200);
  EXPECT_EQ(Heard().entered.size(), 9);
  EXPECT_THAT(Heard().exited, IsEmpty());
}

TEST_F(PhysicsTest, ARayHitsSolidsNearestFirstWithinItsFilter) {
  const Entity capsule = Make(root, At(30, 0, 0), CapsuleCollider{1, 4}, CollisionMasks{8, 0});
  const Entity box =
      Make(root, At(20, 0, 0), BoxCollider{{2, 2, 2}}, SphereCollider{1}, CollisionMasks{4});
  const Entity ball = Make(root, At(10, -0.6F, 0), Drifting(), SphereCollider{}, CollisionMasks{2});
  Make(root, At(5, 0, 0), SphereCollider{.bIsTrigger = true});
  Make(root, SphereCollider{}, BoxCollider{});  // The ray starts inside this one.
  const std::vector<RaycastHit> hits = Cast({{}, {100, 0, 0}, 9});
  ASSERT_EQ(hits.size(), 3);
  const RaycastHit expected[] = {{ball, {9.2F, 0, 0}, {-0.8F, 0.6F, 0}, 9.2F},
                                 {box, {18, 0, 0}, {-1, 0, 0}, 18},
                                 {capsule, {29, 0, 0}, {-1, 0, 0}, 29}};
  for (std::size_t i = 0; i < hits.size(); ++i) {
    EXPECT_EQ(hits[i].entity, expected[i].entity);
    EXPECT_TRUE(Near(hits[i].point, expected[i].point, 2e-3F));
    EXPECT_TRUE(Near(hits[i].normal, expected[i].normal, 2e-3F));
    EXPECT_NEAR(hits[i].distance, expected[i].distance, 2e-3F);
  }
  EXPECT_EQ(Cast({{}, {100, 0, 0}, 1, ~2U}).at(0).entity, box);
  EXPECT_THAT(Cast({{}, {9, 0, 0}}), IsEmpty());
  EXPECT_THAT(Cast({{}, {}}), IsEmpty());
}

TEST_F(PhysicsTest, RandomRaysAgreeWithGeometry) {
  std::mt19937 random(5);  // NOLINT(cert-msc32-c, cert-msc51-cpp): a failure must repeat.
  const auto any = [&](float limit) {
    return (static_cast<float>(random() % 2001) / 1000 - 1) * limit;
  };
  const Entity floor = Make(root, At(0, -1, 0), BoxCollider{{500, 1, 500}});
  const Vector3f centre = {0, 100, 0};
  const Entity ball = Make(root, TransformComponent{centre}, SphereCollider{2});
  for (int i = 0; i < 200; ++i) {
    const Vector3f from = {any(100), 30 + any(20), any(100)};
    const Vector3f spot = {any(200), 0, any(200)};
    const RaycastHit down = Cast({from, from + Normalized(spot - from) * 1000}).at(0);
    ASSERT_EQ(down.entity, floor);
    ASSERT_TRUE(Near(down.point, spot, 0.01F)) << i;
    ASSERT_TRUE(Near(down.normal, {0, 1, 0}, 0.01F)) << i;

    const Vector3f normal = Normalized(Vector3f{any(1), any(1), any(1)});
    const Vector3f back = Normalized(normal + Vector3f{any(0.5F), any(0.5F), any(0.5F)});
    const Vector3f surface = centre + normal * 2;
    const RaycastHit in = Cast({surface + back * 50, surface - back * 1000}).at(0);
    ASSERT_EQ(in.entity, ball);
    ASSERT_TRUE(Near(in.point, surface, 0.01F)) << i;
    ASSERT_TRUE(Near(in.normal, normal, 0.01F)) << i;
  }
}

TEST_F(PhysicsTest, RaysMeetTheSidesAndEndsOfTurnedShapes) {
  const Quaternionf turn = AxisAngle({1, 2, 3}, 2);
  const auto expect = [&](const Vector3f& from, const Vector3f& point, const Vector3f& normal) {
    const RaycastHit hit = Cast({from * turn, (point * 2 - from) * turn}).at(0);
    EXPECT_TRUE(Near(hit.point, point * turn, 1e-4F));
    EXPECT_TRUE(Near(hit.normal, normal * turn, 1e-4F));
  };
  const Entity shape = Make(root, TransformComponent{.rotation = turn}, CapsuleCollider{1, 4});
  expect({5, -4, 3}, {0.6F, 1.5F, 0.8F}, {0.6F, 0, 0.8F});
  expect({0.6F, 9, 0}, {0.6F, 2.8F, 0}, {0.6F, 0.8F, 0});
  expect({0, -2.6F, 7}, {0, -2.6F, 0.8F}, {0, -0.6F, 0.8F});
  EXPECT_THAT(Cast({Vector3f{0.9F, 2.9F, -5} * turn, Vector3f{0.9F, 2.9F, 5} * turn}), IsEmpty());
  EXPECT_THAT(Cast({Vector3f{0, -1.5F, 0} * turn, Vector3f{0, 9, 0} * turn}), IsEmpty());
  world.Remove<CapsuleCollider>(shape);
  world.Add(shape, BoxCollider{{1, 2, 3}});
  expect({4, 9, -4}, {0.5F, 2, 1}, {0, 1, 0});
  expect({4, 9, -4}, {0.5F, 1, -3}, {0, 0, -1});
  EXPECT_THAT(Cast({Vector3f{0, 3.2F, 0} * turn, Vector3f{3.2F, 0, 0} * turn}), IsEmpty());
}

}  // namespace
}  // namespace lab
