// The examples of docs/physics.md.

#include "physics/lab.h"
#include "physics_manual.module.h"

namespace lab {
namespace {

#include "examples.inc"

class PhysicsManualTest : public testing::Test, public Lab {
 public:
  PhysicsManualTest() : Lab(modules::physics_manual()) {}

  Entity Spawn(const char* name) { return *world.SpawnEntityFromTemplate(name, root); }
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
