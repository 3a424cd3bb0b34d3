// The examples of docs/physics.md, and of the pages below it.

#include "physics/lab.h"
#include "physics_manual.module.h"

namespace lab {
namespace {

#include "examples.inc"

class PhysicsManualTest : public testing::Test, public Lab {
 public:
  PhysicsManualTest() : Lab(modules::physics_manual()) {}
};

TEST_F(PhysicsManualTest, TheBallBurstsAMineAndComesToRestOnTheGround) {
  Spawn("Ground");
  const Entity ball = Spawn("Ball");
  const Entity mine = Make(root, At(0, 2, 0), BoxCollider{}, Lifetime{100});
  Advance(300);
  EXPECT_FALSE(world.Exists(mine));
  EXPECT_TRUE(Near(Position(ball), {0, 0.5F, 0}, 0.02F));
}

TEST_F(PhysicsManualTest, ThePuckStaysInItsPlane) {
  const Entity puck = Spawn("Puck");
  world.Modify<RigidBody>(puck)->vImpulse = {2, 0, 2};
  Advance(1);
  EXPECT_TRUE(Near(Velocity(puck), {2, -9.81F * kFrame, 0}, 1e-6F));
}

TEST_F(PhysicsManualTest, TheCraftHoversWhereItsSpringBalancesGravity) {
  Spawn("Ground");
  const Entity craft = Make(root, At(0, 2, 0), RigidBody{.fLinearDamping = 4}, CapsuleCollider{});
  Advance(300);
  EXPECT_NEAR(Position(craft).y, 4 - 0.981F, 0.01F);
}

TEST_F(PhysicsManualTest, TheBoulderRestsOnTheIslandAndIsDrawnThere) {
  Spawn("Island");
  const Entity boulder = Spawn("Boulder");
  world.Modify<TransformComponent>(boulder)->position.y = 3;
  Advance(90);
  // The model has the rock at x = 10, so this one lands on that.
  EXPECT_TRUE(Near(WhereToDraw(world, boulder).Position(), {0, 2, 0}, 0.01F));
  world.Modify<TransformComponent>(Spawn("Dunes"))->position.x = 100;
  EXPECT_NEAR(Cast({{100, 9, 0}, {100, 0, 0}}).at(0).point.y, 2, 1e-5F);
}

TEST_F(PhysicsManualTest, TheGateSwingsOpenAndIsGoneOnceItsHingeBreaks) {
  const Entity gate = world.Find(Spawn("Gateway"), "gate");
  Advance(150);
  EXPECT_NEAR(world.Get<RevoluteJoint>(gate)->fAngleDegrees, 100, 0.1F);
  world.Modify<RigidBody>(gate)->vImpulse.y = 500;
  Advance(2);
  EXPECT_FALSE(world.Exists(gate));
}

TEST_F(PhysicsManualTest, TheHeroWalksAndReplaysItsSteps) {
  Spawn("Ground");
  const Entity hero = Spawn("Hero");
  Steer(world, hero, {1, 0, 0}, false);
  Advance(60);
  EXPECT_TRUE(Near(Position(hero), {4, 0, 0}, 0.01F));
  const Vector3f moves[] = {{0, 0, 60}, {0, 0, 30}};
  Replay(world, hero, TransformComponent(*world.Get<TransformComponent>(hero)),
         CharacterController(*world.Get<CharacterController>(hero)), moves);
  EXPECT_TRUE(Near(Position(hero), {4, 0, 1.5F}, 0.01F));
}

TEST_F(PhysicsManualTest, TheBlastThrowsOnlyWhatItCanSee) {
  const Entity open = Make(root, At(3, 0, 0), Drifting(), BoxCollider{});
  const Entity hidden = Make(root, At(-3, 0, 0), Drifting(), BoxCollider{});
  Make(root, At(-1.5F, 0, 0), BoxCollider{});
  Make(root, Bomb{}, MatrixComponent{});
  Advance(2);
  EXPECT_TRUE(Near(Velocity(open), {10, 0, 0}, 1e-4F));
  EXPECT_EQ(Velocity(hidden), Vector3f());
}

TEST_F(PhysicsManualTest, AnotherEngineRaisesTheSameSignals) {
  world.SetSystemEnabled("StepPhysics", false);
  const Entity ground = Make(root, Lifetime{100});
  const Entity ball = Make(root, At(0, 0.5F, 0), RigidBody{.fMass = 2}, CapsuleCollider{});
  Advance(1);
  ReportFlatGround(world, ground, ball);
  EXPECT_EQ(Heard().bumps.at(0).collision.depth, 0.5F);
  Advance(1);
  EXPECT_FALSE(world.Exists(ground));
}

}  // namespace
}  // namespace lab
