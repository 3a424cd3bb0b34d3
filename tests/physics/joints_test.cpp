// Joints, against the laws of mechanics.

#include <cmath>

#include "physics/lab.h"
#include "warren/save.h"

namespace lab {
namespace {

const RigidBody kUndamped = {.bDisableSleep = true, .fAngularDamping = 0};

TEST(PendulumTest, ItHasItsPeriodAndKeepsItsEnergy) {
  for (const bool ball : {false, true}) {
    Lab lab;
    const float swing = 30 * kDegree;
    const Vector3f start = {2 * std::sin(swing), -2 * std::cos(swing), 0};
    const Entity bob =
        lab.Make(lab.root, TransformComponent{start}, kUndamped, SphereCollider{0.05F});
    ball ? lab.world.Add(bob, BallJoint{.vAnchor = -start})
         : lab.world.Add(bob, RevoluteJoint{.vAnchor = -start, .vAxis = {0, 0, 1}});
    const float period = 2 * kPi * std::sqrt(2 / kG) * (1 + swing * swing / 16);
    for (int frame = 0; frame < std::lround(3 * period / kFrame); ++frame) {
      lab.Advance(1);
      ASSERT_NEAR(Length(lab.Position(bob)), 2, 1e-4F);
    }
    EXPECT_TRUE(Near(lab.Position(bob), start, 0.01F)) << ball;
  }
}

TEST_F(PhysicsTest, ADoorTurnsAboutItsHingeAndStopsAtEachLimit) {
  const Entity frame = Make(root, At(-0.1F, 1, 0), BoxCollider{{0.2F, 1, 0.2F}});
  const Entity door = Make(root, At(0.5F, 1, 0), RigidBody{.fMass = 12, .fAngularDamping = 0},
                           BoxCollider{{0.5F, 1, 0.01F}},
                           RevoluteJoint{.other = frame,
                                         .vAnchor = {-0.5F, 0, 0},
                                         .fMinAngleDegrees = -20,
                                         .fMaxAngleDegrees = 90});
  // Its inertia about the hinge is 4.
  world.Modify<RigidBody>(door)->vAngularImpulse.y = 4;
  Advance(30);
  EXPECT_NEAR(world.Get<RevoluteJoint>(door)->fAngleDegrees, 0.5F / kDegree, 0.1F);
  Advance(100);
  EXPECT_TRUE(Near(Position(door), {0, 1, -0.5F}, 1e-3F));
  world.Modify<RigidBody>(door)->vAngularImpulse.y = -80;
  Advance(30);
  EXPECT_NEAR(world.Get<RevoluteJoint>(door)->fAngleDegrees, -20, 0.05F);
  EXPECT_THAT(Heard().bumps, IsEmpty());
  world.Modify<RevoluteJoint>(door)->bCollide = true;
  Advance(1);
  EXPECT_FALSE(Heard().bumps.empty());
}

TEST_F(PhysicsTest, AMotorSpeedsUpByItsTorqueAndCountsWholeTurns) {
  RigidBody body = kUndamped;
  body.fMass = 4;
  const Entity wheel =
      Make(root, body, CylinderCollider{1, 0.2F},
           RevoluteJoint{
               .bEnableMotor = true, .fMotorDegreesPerSecond = 360, .fMaxMotorTorque = 4 * kPi});
  Advance(30);
  EXPECT_TRUE(Near(Spin(wheel), {0, kPi, 0}, 1e-3F));
  Advance(150);
  EXPECT_TRUE(Near(Spin(wheel), {0, 2 * kPi, 0}, 1e-3F));
  EXPECT_NEAR(world.Get<RevoluteJoint>(wheel)->fAngleDegrees, 183 + 720, 0.1F);
}

TEST_F(PhysicsTest, ALiftRisesToItsLimitOnlyIfItsMotorBearsTheWeight) {
  const auto lift = [&](float x, float force) {
    return Make(root, At(x, 0, 0), RigidBody{.fMass = 10}, BoxCollider{},
                PrismaticJoint{.fMinDistance = -1,
                               .fMaxDistance = 2,
                               .bEnableMotor = true,
                               .fMotorSpeed = 1,
                               .fMaxMotorForce = force});
  };
  const Entity strong = lift(0, 1e9F);
  const Entity weak = lift(5, 10 * (kG - 1));
  world.Modify<RigidBody>(strong)->vImpulse = {50, 0, 50};
  world.Modify<RigidBody>(strong)->vAngularImpulse = {5, 5, 5};
  Advance(60);
  EXPECT_TRUE(Near(Position(strong), {0, 1, 0}, 1e-3F));
  EXPECT_NEAR(Velocity(weak).y, -1, 1e-3F);
  Advance(120);
  EXPECT_NEAR(world.Get<PrismaticJoint>(strong)->fDistance, 2, 1e-3F);
  EXPECT_TRUE(Near(Along(strong, {1, 0, 0}), {1, 0, 0}, 1e-4F));
  EXPECT_TRUE(Near(Position(weak), {5, -1, 0}, 1e-3F));
}

TEST_F(PhysicsTest, AJointToTheWorldGoesWithTheParentOfItsBody) {
  const Entity house = Make(root, At(5, 0, 0), MatrixComponent{});
  const Entity door = Make(house, At(1, 0, 0), RigidBody{}, BoxCollider{{1, 1, 0.1F}},
                           RevoluteJoint{.vAnchor = {-1, 0, 0}, .vAxis = {0, 1, 0}});
  const auto local = [&] { return world.Get<TransformComponent>(door)->position; };
  Advance(5);
  *world.Modify<TransformComponent>(house) = {.position = {300, 7, 0},
                                              .rotation = AxisAngle({0, 1, 0}, 1)};
  world.Add(house, ScaleComponent{{2, 2, 2}});
  Advance(30);
  EXPECT_TRUE(Near(local(), {1, 0, 0}, 1e-3F));
  EXPECT_NEAR(Position(door).y, 7, 1e-3F);
  EXPECT_NEAR(world.Get<RevoluteJoint>(door)->fAngleDegrees, 0, 0.1F);
  world.SetParent(door, Make(root, At(0, 0, -40), MatrixComponent{}));
  Advance(30);
  EXPECT_TRUE(Near(Position(door), {1, 0, -40}, 1e-3F));
}

TEST_F(PhysicsTest, ABodyDoesNotSleepWhileItsJointPullsItBack) {
  const Entity crate = Make(root, RigidBody{}, BoxCollider{}, FixedJoint{});
  Advance(5);
  world.Modify<TransformComponent>(crate)->position.x = 500;
  Advance(3000);
  EXPECT_TRUE(Near(Position(crate), {}, 0.01F));
}

TEST_F(PhysicsTest, ABallJointKeepsWithinItsConeAndTwistAndHasAMotor) {
  const Entity arm =
      Make(root, At(1, 0, 0), RigidBody{.fAngularDamping = 2}, BoxCollider{{1, 0.1F, 0.1F}},
           BallJoint{.vAnchor = {-1, 0, 0},
                     .vAxis = {1, 0, 0},
                     .fMaxSwingDegrees = 30,
                     .fMaxTwistDegrees = 10});
  const Entity globe =
      Make(root, At(9, 0, 0), kUndamped, SphereCollider{},
           BallJoint{.bEnableMotor = true, .vMotorDegreesPerSecond = {0, 90, -45}});
  Advance(120);
  EXPECT_TRUE(Near(Position(arm), {std::cos(kPi / 6), -0.5F, 0}, 2e-3F));
  EXPECT_TRUE(Near(Spin(globe), {0, kPi / 2, -kPi / 4}, 1e-3F));
  world.Modify<BallJoint>(arm)->fMaxSwingDegrees = 0;
  for (int frame = 0; frame < 30; ++frame) {
    world.Modify<RigidBody>(arm)->vTorque.x = 1;
    Advance(1);
  }
  EXPECT_TRUE(
      Near(Along(arm, {0, 1, 0}), {0, std::cos(10 * kDegree), std::sin(10 * kDegree)}, 2e-3F));
}

TEST_F(PhysicsTest, TwoBodiesThatAreFixedTogetherMoveAsOne) {
  RigidBody body = Drifting();
  const Entity a = Make(root, TransformComponent{{-1, 0, 0}, AxisAngle({1, 1, 0}, 1)}, body,
                        SphereCollider{0.5F});
  body.vImpulse = {0, 2, 0};
  const Entity b = Make(root, At(1, 0, 0), body, SphereCollider{0.5F}, FixedJoint{a});
  Advance(60);
  const float turn = 2 / 2.2F;
  EXPECT_TRUE(Near(Position(b), {std::cos(turn), 1 + std::sin(turn), 0}, 5e-3F));
  EXPECT_TRUE(Near(Position(a) + Position(b), {0, 2, 0}, 1e-3F));
  EXPECT_TRUE(Near(Spin(a), {0, 0, turn}, 5e-3F));
}

TEST_F(PhysicsTest, ALightChainSwingsAWreckingBallWithoutStretching) {
  Entity last;
  for (int i = 0; i < 10; ++i) {
    last = Make(root, At(0.25F + 0.5F * static_cast<float>(i), 0, 0), RigidBody{},
                BoxCollider{{0.2F, 0.05F, 0.05F}}, BallJoint{last, {-0.25F, 0, 0}});
  }
  const Entity ball = Make(root, At(5.5F, 0, 0), RigidBody{.fMass = 1000}, SphereCollider{0.4F},
                           BallJoint{last, {-0.5F, 0, 0}});
  float fastest = 0;
  for (int frame = 0; frame < 240; ++frame) {
    Advance(1);
    ASSERT_LT(Length(Position(ball)), 5.52F) << frame;
    fastest = std::max(fastest, Length(Velocity(ball)));
  }
  EXPECT_NEAR(fastest, std::sqrt(2 * kG * 5.5F), 0.4F);
}

TEST_F(PhysicsTest, AHeavyCartRollsOnLightWheelsAtTheSpeedOfTheirMotors) {
  Floor({1, 1});
  const Entity cart =
      Make(root, At(0, 1, 0), RigidBody{.fMass = 1000}, BoxCollider{{1.5F, 0.2F, 0.8F}});
  for (const float x : {-1.0F, 1.0F}) {
    for (const float z : {-1.0F, 1.0F}) {
      Make(root, TransformComponent{{x, 1, z}, AxisAngle({1, 0, 0}, kPi / 2)},
           RigidBody{.fMass = 10}, CylinderCollider{0.5F, 0.2F},
           RevoluteJoint{.other = cart, .bEnableMotor = true, .fMotorDegreesPerSecond = -360});
    }
  }
  Advance(180);
  EXPECT_TRUE(Near(Velocity(cart), Along(cart, {kPi, 0, 0}), 0.01F));
  EXPECT_NEAR(Velocity(cart).x, kPi, 0.01F);
  EXPECT_NEAR(Position(cart).y, 0.5F, 0.01F);
}

TEST_F(PhysicsTest, ChildrenGiveABodyMoreJointsAndAKinematicBodyDragsIt) {
  const Entity crane = Make(root, RigidBody{.bKinematic = true});
  const Entity sign = Make(root, At(0, -1, 0), RigidBody{}, BoxCollider{{1, 0.2F, 0.1F}});
  for (const float x : {-1.0F, 1.0F})
    Make(sign, At(x, 0, 0), RevoluteJoint{.other = crane, .vAxis = {1, 0, 0}, .breakForce = {100}});
  Advance(200);
  for (int frame = 0; frame < 60; ++frame) {
    world.Modify<TransformComponent>(crane)->position.x += kFrame;
    Advance(1);
  }
  EXPECT_TRUE(Near(Position(sign), {1, -1, 0}, 1e-3F));
  EXPECT_THAT(Heard().broken, IsEmpty());
}

TEST_F(PhysicsTest, AJointBreaksJustPastItsForceOrTorqueAndSaysSo) {
  const Entity beam = Make(root, At(0, 9, 0), BoxCollider{});
  const auto hang = [&](float x, const JointBreakForce& limit) {
    return Make(root, At(x, 0, 0), RigidBody{.fMass = 10}, BoxCollider{},
                FixedJoint{beam, {-2, 0, 0}, limit});
  };
  const Entity held = hang(0, {99, 197});
  const Entity torn = hang(5, {.fLinear = 97});
  const Entity bent = hang(10, {.fAngular = 195});
  Advance(60);
  EXPECT_TRUE(Near(Position(held), {}, 1e-4F));
  ASSERT_EQ(Heard().broken.size(), 2);
  for (const auto& [entity, event] : Heard().broken) {
    EXPECT_TRUE(entity == torn || entity == bent);
    EXPECT_EQ(event.other, beam);
    EXPECT_NEAR(event.fForce, 10 * kG, 0.01F);
    EXPECT_NEAR(event.fTorque, 20 * kG, 0.01F);
    EXPECT_FALSE(world.Has<FixedJoint>(entity));
    EXPECT_NEAR(Velocity(entity).y, -kG, 1e-3F);
  }
}

TEST_F(PhysicsTest, AJointThatBreaksDoesNotStopWhatBrokeIt) {
  const Entity plank =
      Make(root, At(2, 0, 0), Drifting(), BoxCollider{}, FixedJoint{.breakForce = {100}});
  RigidBody heavy = Drifting({10, 0, 0});
  heavy.fMass = 3;
  const Entity ball = Make(root, heavy, SphereCollider{0.5F});
  Advance(20);
  EXPECT_EQ(Heard().broken.size(), 1);
  EXPECT_NEAR(Velocity(ball).x, 7.5F, 0.01F);
  EXPECT_NEAR(Velocity(plank).x, 7.5F, 0.01F);
}

TEST(JointsTest, ASleepingBodyIsReleasedWhateverTakesItsJointAway) {
  using Edit = void (*)(Lab&, Entity, Entity&);
  const Edit edits[] = {
      [](Lab& lab, Entity hook, Entity&) { lab.world.Destroy(hook); },
      [](Lab& lab, Entity, Entity& load) { lab.world.Remove<BallJoint>(load); },
      [](Lab& lab, Entity, Entity& load) { lab.world.SetEnabled<BallJoint>(load, false); },
      [](Lab& lab, Entity, Entity& load) {
        load = *LoadFromMemory(lab.world, *SaveToMemory(lab.world, {.subtree = load}));
        lab.world.Add(load, CollisionMasks{0});
      },
      [](Lab& lab, Entity hook, Entity&) {
        lab.world.Remove<BoxCollider>(hook);
        lab.Advance(1, 0);
        EXPECT_THAT(lab.Reported(), ElementsAre("W0616"));
      }};
  for (const Edit& edit : edits) {
    Lab lab;
    const Entity hook = lab.Make(lab.root, At(0, 3, 0), BoxCollider{});
    Entity load = lab.Make(lab.root, RigidBody{}, SphereCollider{}, BallJoint{hook, {0, 3, 0}});
    lab.Advance(150);
    edit(lab, hook, load);
    lab.Advance(60);
    EXPECT_NEAR(lab.Velocity(load).y, -kG, 1e-3F) << "edit " << &edit - edits;
  }
}

TEST_F(PhysicsTest, ALoadedDoorKeepsTheLimitsOfWhereItWasHung) {
  Make(root, Identifier{"door"}, Drifting(), BoxCollider{},
       RevoluteJoint{.fMaxAngleDegrees = 60, .bEnableMotor = true, .fMotorDegreesPerSecond = 45});
  Advance(60);
  ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
  Advance(60);
  EXPECT_TRUE(
      Near(Along(world.Find(root, "door"), {1, 0, 0}), {0.5F, 0, -std::sqrt(0.75F)}, 1e-3F));
}

TEST_F(PhysicsTest, EachBadJointIsReportedOnceAndHoldsNothing) {
  const auto expect = [&](auto joint, bool to_itself = false) {
    const Entity body = Make(root, Identifier{"odd"}, RigidBody{});
    if (to_itself) joint.other = body;
    world.Add(body, joint);
    Advance(6);
    EXPECT_THAT(Reported(), ElementsAre("W0616"));
    EXPECT_THAT(messages, testing::HasSubstr("Joint of 'odd'"));
    EXPECT_NEAR(Velocity(body).y, -kG / 10, 1e-4F);
    world.Destroy(body);
  };
  expect(FixedJoint{}, true);
  expect(FixedJoint{world.Create(root)});
  expect(FixedJoint{.vAnchor = {NAN, 0, 0}});
  expect(FixedJoint{.breakForce = {NAN}});
  expect(RevoluteJoint{.vAxis = {}});
  expect(RevoluteJoint{.fMinAngleDegrees = 10, .fMaxAngleDegrees = 5});
  expect(PrismaticJoint{.bEnableMotor = true, .fMotorSpeed = INFINITY});
  expect(BallJoint{.fMaxSwingDegrees = -1});
}

}  // namespace
}  // namespace lab
