#include "warren/scene.h"

#include <numbers>
#include <stdexcept>

#include "core/kit.h"
#include "scene_suite.module.h"

namespace kit {
namespace {

constexpr float kQuarterTurn = std::numbers::pi_v<float> / 2;

class SceneTest : public WorldTest {
 protected:
  SceneTest() : WorldTest(modules::scene_suite()) {}

  Entity At(Entity parent, Vector3f position, float turn = 0) {
    return Make(parent, TransformComponent{position, AxisAngle({0, 0, 1}, turn)},
                MatrixComponent{});
  }
  void ExpectAt(Entity entity, Vector3f position) {
    const Vector3f actual = world.Get<MatrixComponent>(entity)->matrix.Position();
    EXPECT_LT(Length(actual - position), 1e-4) << actual.x << " " << actual.y << " " << actual.z;
  }
};

TEST_F(SceneTest, MatricesComposeScaleRotationAndPositionDownTheTree) {
  const Entity ship = At(root, {10, 0, 0}, kQuarterTurn);
  world.Add(ship, ScaleComponent{{2, 3, 1}});
  const Entity turret = At(Make(ship), {1, 1, 0});
  const Entity free = At(ship, {1, 1, 0});
  world.Modify<TransformComponent>(free)->bInheritFromParent = false;
  world.Update(0);
  ExpectAt(turret, {7, 2, 0});
  ExpectAt(free, {1, 1, 0});
}

TEST_F(SceneTest, AnEntitySpawnedByGameplayHasItsMatrixInTheSameFrame) {
  const Entity ship = At(root, {10, 0, 0});
  world.Add<Actor>(ship);
  world.Update(0);
  ExpectAt(ChildrenOf(world, ship).at(0), {11, 0, 0});
}

TEST_F(SceneTest, ALifetimeDestroysItsEntityOnTheFrameThatItRunsOut) {
  const Entity spark = Make(root, Lifetime{1});
  for (int frame = 0; frame < 59; ++frame) world.Update(1.0F / 60);
  EXPECT_TRUE(world.Exists(spark));
  world.Update(1.0F / 60);
  EXPECT_FALSE(world.Exists(spark));
}

TEST_F(SceneTest, AChildDetachedInPlaceBeforeAnyUpdateStaysWhereItWas) {
  const Entity child = At(At(root, {10, 0, 0}), {2, 0, 0});
  EXPECT_TRUE(SetParentInPlace(world, child, root));
  world.Update(0);
  EXPECT_EQ(world.Parent(child), root);
  EXPECT_FALSE(world.Has<ScaleComponent>(child));
  ExpectAt(child, {12, 0, 0});
}

TEST_F(SceneTest, ReparentingInPlaceKeepsTheWholeMatrixOfASubtree) {
  const Entity group = Make(At(root, {1, 2, 3}, 0.3F));
  const Entity tip = At(At(group, {4, 0, 0}, 1), {0, 1, 0});
  const Entity carrier = At(root, {-5, 0, 1}, 2);
  world.Add(carrier, ScaleComponent{{2, 2, 2}});
  world.Update(0);
  const Matrix4x4 before = world.Get<MatrixComponent>(tip)->matrix;
  world.Add(group, Target{carrier});
  world.Update(0);
  EXPECT_EQ(world.Parent(group), carrier);
  for (int i = 0; i < 16; ++i) {
    EXPECT_NEAR(world.Get<MatrixComponent>(tip)->matrix.m[i], before.m[i], 1e-4);
  }
}

TEST_F(SceneTest, ReparentingInPlaceLeavesMirrorsAndZerosOnTheirAxes) {
  const Entity shelf = At(root, {5, 0, 0});
  for (const Vector3f& scale : {Vector3f{1, -1, 1}, {2, 3, -4}, {-1, -1, 1}, {0, 1, 1}}) {
    const Entity card = At(root, {}, 4);
    world.Add(card, ScaleComponent{scale});
    const Quaternionf rotation = world.Get<TransformComponent>(card)->rotation;
    EXPECT_TRUE(SetParentInPlace(world, card, shelf));
    EXPECT_EQ(world.Get<ScaleComponent>(card)->scale, scale);
    EXPECT_NEAR(world.Get<TransformComponent>(card)->rotation.z, rotation.z, 1e-6);
    EXPECT_NEAR(world.Get<TransformComponent>(card)->rotation.w, rotation.w, 1e-6);
  }
}

TEST_F(SceneTest, ReparentingInPlaceUndoesAParentsMirrorWithoutTurning) {
  for (const Vector3f& mirror : {Vector3f{-1, 1, 1}, {1, -1, 1}, {1, 1, -1}}) {
    const Entity glass = At(root, {5, 0, 0});
    world.Add(glass, ScaleComponent{mirror * 2});
    const Entity card = At(root, {1, 2, 3});
    EXPECT_TRUE(SetParentInPlace(world, card, glass));
    EXPECT_EQ(world.Get<ScaleComponent>(card)->scale, mirror / 2);
    EXPECT_EQ(ComputeWorldMatrix(world, card), Compose({1, 1, 1}, {}, {1, 2, 3}));
  }
}

TEST_F(SceneTest, ReparentingInPlaceFinishesWhenAnObserverThrows) {
  const Entity lens = At(root, {5, 0, 0});
  world.Add(lens, ScaleComponent{{2, 2, 2}});
  const Entity group = Make(root);
  const Entity members[] = {At(group, {1, 0, 0}), At(group, {1, 0, 0})};
  world.Observe<ScaleComponent>({.on_attach = [&](Entity entity, const ScaleComponent&) {
    if (entity == members[0]) throw std::runtime_error("observer");
  }});
  EXPECT_THROW(SetParentInPlace(world, group, lens), std::runtime_error);
  for (const Entity member : members) {
    EXPECT_EQ(ComputeWorldMatrix(world, member), Compose({1, 1, 1}, {}, {1, 0, 0}));
  }
}

TEST_F(SceneTest, ReparentingInPlaceFailsWhole) {
  const Entity parent = At(root, {1, 0, 0});
  const Entity child = At(parent, {2, 0, 0});
  const Entity flat = At(root, {});
  world.Add(flat, ScaleComponent{{0, 1, 1}});
  const std::uint64_t before = world.Hash();
  EXPECT_THAT(Codes(SetParentInPlace(world, child, flat)), ElementsAre("W0421"));
  EXPECT_THAT(Codes(SetParentInPlace(world, parent, child)), ElementsAre("W0402"));
  EXPECT_THAT(Codes(SetParentInPlace(world, Entity(), child)), ElementsAre("W0401"));
  EXPECT_EQ(world.Hash(), before);
  world.Add(child, Target{flat});
  world.Add(parent, Target{child});
  world.Update(0);
  EXPECT_THAT(Reported(), UnorderedElementsAre("W0402", "W0421"));
}

}  // namespace
}  // namespace kit
