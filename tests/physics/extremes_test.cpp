// Great differences of mass, size and speed, and the ends of the ranges.

#include <cmath>

#include "physics/lab.h"
#include "warren/follower.h"

namespace lab {
namespace {

TEST(HeavyTest, AHeavyBoxOnLightOnesStaysAStack) {
  struct Case {
    float mass;
    float drop;
    int crates;
  };
  for (const auto& [mass, drop, crates] :
       {Case{1000, 1, 1}, Case{200, 0, 1}, Case{1000, 1, 3}, Case{1e12F, 3, 1}, Case{8, 1, 2}}) {
    SCOPED_TRACE(testing::Message() << mass << " on " << crates);
    Lab lab;
    lab.Make(lab.root, At(0, -0.5F, 0), BoxCollider{{9, 0.5F, 9}});
    std::vector<Entity> stack;
    for (int i = 0; i <= crates; ++i) {
      const bool top = i == crates;
      stack.push_back(lab.Make(
          lab.root,
          At(top ? 0.1F : 0, 0.5F + static_cast<float>(i) + (top ? drop : 0), top ? 0.05F : 0),
          RigidBody{.fMass = top ? mass : 1}, BoxCollider{}));
    }
    for (int frame = 0; frame < 300; ++frame) {
      lab.Advance(1);
      ASSERT_GT(lab.Position(stack[0]).y, 0.4F);
    }
    EXPECT_TRUE(Near(lab.Position(stack[0]), {0, 0.5F, 0}, 0.03F));
    EXPECT_TRUE(
        Near(lab.Position(stack.back()), {0.1F, 0.5F + static_cast<float>(crates), 0.05F}, 0.05F));
    EXPECT_EQ(lab.Velocity(stack.back()), Vector3f());
    // Nor does the crate jump when the load goes.
    lab.world.Destroy(stack.back());
    lab.Advance(5);
    EXPECT_NEAR(lab.Position(stack[0]).y, 0.5F, 0.01F);
  }
}

TEST_F(PhysicsTest, ALightSledCarriesAHeavyLoadAsTheirWholeMassWould) {
  Floor(
      {.fDynamicFriction = 0.1F, .fStaticFriction = 0.1F, .eFrictionCombineMode = CombineMode_MIN});
  const Entity sled = Make(root, At(0, 0.1F, 0), RigidBody{}, BoxCollider{{1, 0.1F, 1}});
  const Entity load = Make(root, At(0, 0.7F, 0), RigidBody{.fMass = 999}, BoxCollider{});
  Advance(30);
  for (int frame = 0; frame < 60; ++frame) {
    world.Modify<RigidBody>(sled)->vForce.x = 3000;
    Advance(1);
  }
  EXPECT_NEAR(Velocity(load).x, 3 - 0.1F * kG, 0.05F);
  EXPECT_NEAR(Position(sled).x, Position(load).x, 0.02F);
}

TEST_F(PhysicsTest, AHeavyBodyKeepsItsMomentumWhenALightOneCanGetAway) {
  const PhysicMaterial ice = {0, 0, 0, CombineMode_MIN};
  Floor(ice);
  const Entity crate = Make(root, At(2, 0.5F, 0), RigidBody{}, BoxCollider{});
  const Entity ram =
      Make(root, At(0, 0.5F, 0), RigidBody{.fMass = 999, .vVelocity = {4, 0, 0}}, BoxCollider{});
  const Entity wall = Make(root, At(9, 1, 0), BoxCollider{});
  Advance(60);
  EXPECT_NEAR(Velocity(ram).x, 4 * 0.999F, 0.002F);
  // When it cannot, it is not driven into the wall.
  world.Modify<BoxCollider>(wall)->vExtents = {0.5F, 5, 5};
  Advance(120);
  EXPECT_NEAR(Position(crate).x, 8, 0.1F);
  EXPECT_NEAR(Position(ram).x, 7, 0.1F);
}

TEST(RangesTest, EachMassSizeAndPlaceRestsOnTheFloor) {
  struct Case {
    float mass;
    float size;
    float floor;
    float away;
  };
  for (const auto& [kilograms, half, floor, offset] :
       {Case{1.5e7F, 0.5F, 50, 0}, Case{1e12F, 0.5F, 50, 0}, Case{1e-6F, 0.5F, 50, 0},
        Case{1, 0.5F, 5000, 0}, Case{1, 0.5F, 1e5F, 9e4F}, Case{1e-6F, 0.001F, 1e5F, 0},
        Case{1e12F, 0.001F, 1, 0}, Case{1e12F, 5000, 1e5F, 0}, Case{1e-6F, 5000, 1e5F, 0}}) {
    // A lambda of clang 14 cannot capture a binding.
    const float mass = kilograms;
    const float size = half;
    const float away = offset;
    Lab lab;
    AddCollisionMesh(lab.world, Cube(size));
    lab.Make(lab.root, At(0, -1, 0), BoxCollider{{floor, 1, floor}});
    std::vector<std::pair<Entity, Vector3f>> bodies;
    const auto drop = [&](const auto& collider) {
      const Vector3f rest = {away + 3 * size * static_cast<float>(bodies.size()), size, 0};
      bodies.emplace_back(
          lab.Make(lab.root, At(rest.x, size + 0.3F, 0), RigidBody{.fMass = mass}, collider), rest);
    };
    drop(SphereCollider{size});
    drop(BoxCollider{{size, size, size}});
    drop(CylinderCollider{size, 2 * size});
    drop(ConeCollider{size, 2 * size});
    drop(MeshCollider{.szCollisionModel = "cube", .bConvex = true});
    lab.Advance(200);
    for (const auto& [body, rest] : bodies) {
      EXPECT_TRUE(Near(lab.Position(body), rest, std::min(size / 4, 0.004F)))
          << mass << " " << size << " " << floor;
      EXPECT_EQ(lab.Velocity(body), Vector3f()) << mass << " " << size << " " << rest.x;
    }
  }
}

TEST_F(PhysicsTest, ABodyFarFromTheOriginFallsAndLandsAsItWouldNearIt) {
  Make(root, At(9e8F, -1, 0), BoxCollider{{500, 1, 500}});
  const Entity ball =
      Make(root, At(9e8F, 3, 0), RigidBody{.vVelocity = {0, 0, 1}}, CapsuleCollider{1, 0});
  Advance(120);
  EXPECT_NEAR(Position(ball).y, 1, 0.005F);
  // A sphere that slides ends up rolling at five sevenths of its speed.
  EXPECT_NEAR(Velocity(ball).z, 5.0F / 7, 0.02F);
}

TEST(RangesTest, ABoxRestsAtEachEndOfTheScenesRanges) {
  for (const PhysicsScene& scene : {PhysicsScene{{0, -1e4F, 0}}, PhysicsScene{.uStepsPerSecond = 1},
                                    PhysicsScene{{0, -1e4F, 0}, 10000}}) {
    Lab lab;
    lab.world.Add(lab.root, scene);
    lab.Make(lab.root, At(0, -0.01F, 0), BoxCollider{{9, 0.01F, 9}, {}, {1e6F, 1e6F}});
    const Entity box = lab.Make(lab.root, At(0, 1, 0), RigidBody{}, BoxCollider{});
    lab.Advance(200, 1.0F / static_cast<float>(scene.uStepsPerSecond));
    EXPECT_TRUE(Near(lab.Position(box), {0, 0.5F, 0}, 0.01F)) << scene.uStepsPerSecond;
  }
}

TEST_F(PhysicsTest, AFastSpinTurnsAsFastAsItReads) {
  RigidBody top = Drifting();
  top.vAngularVelocity = {0, 200, 0};
  const Entity box = Make(root, top, BoxCollider{{1, 0.2F, 0.5F}});
  for (int frame = 1; frame <= 60; ++frame) {
    Advance(1);
    const float angle = 200 * kFrame * static_cast<float>(frame);
    ASSERT_TRUE(Near(Along(box, {1, 0, 0}), {std::cos(angle), 0, -std::sin(angle)}, 1e-3F));
  }
  EXPECT_TRUE(Near(Spin(box), {0, 200, 0}, 1e-3F));
}

TEST_F(PhysicsTest, ATumblingBodyKeepsItsAngularMomentum) {
  RigidBody body = Drifting();
  body.vAngularVelocity = {1, 1, 0};
  const Entity box = Make(root, body, BoxCollider{{0.3F, 0.6F, 0.3F}});
  const Vector3f inertia = {0.15F, 0.06F, 0.15F};
  Advance(120);
  const Quaternionf turn = world.Get<TransformComponent>(box)->rotation;
  const Vector3f own = Spin(box) * Inverse(turn);
  EXPECT_TRUE(Near(Vector3f{own.x * inertia.x, own.y * inertia.y, own.z * inertia.z} * turn,
                   {0.15F, 0.06F, 0}, 0.004F));
}

TEST_F(PhysicsTest, ABodyAtTheTopSpeedStopsAtAThinSheet) {
  world.Create(root, At(0, -5000, 0), HeightFieldCollider{{0, 0, 0, 0}, 2, 50, 50});
  const Entity ball = Make(root, Drifting({0, -99999, 0}), SphereCollider{0.01F});
  Advance(20);
  EXPECT_NEAR(Position(ball).y, -4999.99F, 0.005F);
}

TEST_F(PhysicsTest, ABladeThatSpinsFastHitsAThinPostBetweenTwoSteps) {
  Make(root, At(0, 0, -0.8F), BoxCollider{{0.01F, 1, 0.1F}});
  RigidBody body = Drifting();
  body.lockPosition = {true, true, true};
  body.lockRotation = {.x = true, .z = true};
  body.vAngularVelocity.y = 60;
  const Entity blade = Make(root, body, BoxCollider{{1, 0.02F, 0.02F}});
  Advance(30);
  EXPECT_TRUE(Near(Along(blade, {1, 0, 0}), {0.03F / 0.7F, 0, -1}, 0.01F));
}

TEST_F(PhysicsTest, AFastBodyEntersAndLeavesAThinTriggerOnItsWay) {
  const Entity gate =
      Make(root, At(7.5F, 0, 0), BoxCollider{.vExtents = {0.01F, 2, 2}, .bIsTrigger = true});
  const Entity bullet = Make(root, Drifting({300, 0, 0}), SphereCollider{0.05F});
  Make(root, At(0, 2.2F, 0), Drifting({300, 0, 0}), SphereCollider{0.05F});
  const Entity probe =
      Make(root, At(0, 9, 0), Drifting({300, 0, 0}), SphereCollider{0.05F, {}, {}, true});
  const Entity sheet = Make(root, At(12.5F, 9, 0), BoxCollider{{0.01F, 2, 2}});
  Advance(5);
  EXPECT_THAT(Heard().entered, ElementsAre(std::pair(gate, bullet), std::pair(probe, sheet)));
  EXPECT_EQ(Heard().exited, Heard().entered);
  EXPECT_NEAR(Position(bullet).x, 25, 1e-3F);
}

TEST_F(PhysicsTest, AKinematicBodyEntersTriggersOnItsWayOnlyIfItAsksTo) {
  const Entity gate =
      Make(root, At(5, 0, 0), BoxCollider{.vExtents = {0.1F, 9, 9}, .bIsTrigger = true});
  const Entity jumper = Make(root, RigidBody{.bKinematic = true}, SphereCollider{});
  const Entity flier =
      Make(root, At(0, 4, 0), RigidBody{.bKinematic = true, .bEnableCCD = true}, SphereCollider{});
  Advance(1);
  for (const Entity each : {jumper, flier}) world.Modify<TransformComponent>(each)->position.x = 10;
  Advance(2);
  EXPECT_THAT(Heard().entered, ElementsAre(std::pair(gate, flier)));
}

TEST_F(PhysicsTest, AStackThatStaysAwakeOnASlopeDoesNotCreep) {
  const Quaternionf tilt = AxisAngle({0.3F, 0, 1}, 15 * kDegree);
  Make(root, TransformComponent{{}, tilt}, BoxCollider{{50, 1, 50}, {0, -1, 0}});
  Entity top;
  for (const float y : {0.5F, 1.5F, 2.5F}) {
    top = Make(root, TransformComponent{Vector3f{0, y, 0} * tilt, tilt},
               RigidBody{.bDisableSleep = true}, BoxCollider{});
  }
  Advance(360);
  const Vector3f settled = Position(top);
  Advance(180);
  EXPECT_TRUE(Near(Position(top), settled, 0.001F));
}

TEST(SeamsTest, BodiesSlideOverTheSeamsOfAFloorWithoutCatching) {
  const PhysicMaterial ice = {0, 0, 0, CombineMode_MIN};
  for (const float speed : {0.3F, 3.0F, 40.0F}) {
    Lab lab;
    for (int i = 0; i < 45; ++i) {
      lab.Make(lab.root, At(static_cast<float>(i), -0.5F, 0),
               BoxCollider{{0.5F, 0.5F, 3}, {}, ice});
    }
    lab.Make(lab.root, At(21.5F, 0, 9),
             HeightFieldCollider{
                 .heights = std::vector<float>(45 * 7), .uColumns = 45, .material = ice});
    std::vector<Entity> bodies;
    for (const float z : {0.0F, 9.0F}) {
      bodies.push_back(lab.Make(lab.root, At(0.2F, 0.25F, z - 1), RigidBody{},
                                BoxCollider{{0.25F, 0.25F, 0.25F}}));
      bodies.push_back(lab.Make(lab.root, At(0.4F, 0.25F, z), RigidBody{}, SphereCollider{0.25F}));
      bodies.push_back(
          lab.Make(lab.root, At(0.2F, 0.25F, z + 1), RigidBody{}, CylinderCollider{0.25F, 0.5F}));
    }
    lab.Advance(10);
    for (const Entity body : bodies) lab.world.Modify<RigidBody>(body)->vVelocity.x = speed;
    lab.Advance(60);
    for (const Entity body : bodies) {
      EXPECT_TRUE(Near(lab.Velocity(body), {speed, 0, 0}, speed / 100)) << lab.Position(body).z;
      EXPECT_NEAR(lab.Position(body).x, speed + 0.3F, 0.15F) << lab.Position(body).z;
    }
  }
}

TEST_F(PhysicsTest, ASystemThatStartsToListenHearsThatSleepersTouchAndNotThatTheyMeet) {
  world.SetSystemEnabled("Listen", false);
  Floor();
  Make(root, At(0, 1, 0), RigidBody{}, SphereCollider{});
  Advance(200);
  EXPECT_FALSE(world.Has<SignalState>(root));
  world.SetSystemEnabled("Listen", true);
  Advance(2);
  EXPECT_EQ(Heard().bumps.size(), 4);
  for (const Bump& bump : Heard().bumps) EXPECT_FALSE(bump.collision.first_contact);
}

TEST_F(PhysicsTest, SleepersAreNotWrittenAndWakeAsAWholeWhenOneIsStruck) {
  Floor();
  const Entity low = Make(root, At(0, 0.5F, 0), RigidBody{}, BoxCollider{});
  const Entity high = Make(root, At(0, 1.5F, 0), RigidBody{}, BoxCollider{});
  Make(root, At(5, 0.5F, 0), RigidBody{}, BoxCollider{});
  Advance(200);
  Follower writes = *Follower::Create(
      world, {.components = {&TypeOf<TransformComponent>(), &TypeOf<RigidBody>()}});
  Advance(5);
  EXPECT_THAT(writes.Take().components, IsEmpty());
  world.Modify<RigidBody>(low)->vImpulse.y = 6;
  Advance(1);
  EXPECT_NEAR(Velocity(high).y, 3 - kG * kFrame, 0.01F);
  EXPECT_EQ(writes.Take().components.size(), 4);
}

}  // namespace
}  // namespace lab
