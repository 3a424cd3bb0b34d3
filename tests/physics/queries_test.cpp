// Queries that are answered at once, and poses for drawing.

#include <cmath>

#include "core/thread_executor.h"
#include "physics/lab.h"

namespace lab {
namespace {

TEST_F(PhysicsTest, AQuerySeesEachEditAtOnceWithoutAnUpdate) {
  const Entity ball = Make(root, At(5, 0, 0), RigidBody{}, SphereCollider{});
  EXPECT_EQ(QueryPhysics(world).Raycast({}, {9, 0, 0})->distance, 4);
  world.Modify<TransformComponent>(ball)->position.x = 7;
  EXPECT_EQ(QueryPhysics(world).Raycast({}, {9, 0, 0})->distance, 6);
  world.Destroy(ball);
  EXPECT_FALSE(QueryPhysics(world).Raycast({}, {9, 0, 0}));
}

TEST_F(PhysicsTest, RaysMeetCylindersAndCones) {
  Make(root, CylinderCollider{1, 2});
  Make(root, At(10, 0, 0), ConeCollider{1, 2});
  const auto expect = [&](const Vector3f& from, const Vector3f& point, const Vector3f& normal) {
    const RaycastHit hit = QueryPhysics(world).Raycast(from, point * 2 - from).value();
    EXPECT_TRUE(Near(hit.point, point, 1e-4F));
    EXPECT_TRUE(Near(hit.normal, Normalized(normal), 2e-3F));
  };
  expect({0.6F, 0.5F, 9}, {0.6F, 0.5F, 0.8F}, {0.6F, 0, 0.8F});
  expect({3, 9, 1}, {0.5F, 1, 0.5F}, {0, 1, 0});
  expect({10, 0, 9}, {10, 0, 0.5F}, {0, 1, 2});
  expect({10, -9, 0}, {10.5F, -1, 0}, {0, -1, 0});
  EXPECT_FALSE(QueryPhysics(world).Raycast({0, 0, 0}, {0, 0, 9}));
  EXPECT_FALSE(QueryPhysics(world).Raycast({10.3F, 0.5F, 9}, {10.3F, 0.5F, -9}));
}

TEST_F(PhysicsTest, ASweepStopsWhereTheShapesFirstTouch) {
  const Entity box = Make(root, At(10, 0, 0), BoxCollider{{1, 1, 1}});
  const Entity ball = Make(root, At(20, 0, 0), SphereCollider{2});
  const PhysicsQueries& physics = QueryPhysics(world);
  // It meets the box's edge, and then the ball, 1.6 off the line of their centres.
  const std::vector<RaycastHit> hits =
      physics.SweepAll(QueryShape::Sphere(1), {0, 1.6F, 0}, {30, 1.6F, 0});
  ASSERT_EQ(hits.size(), 2);
  EXPECT_EQ(hits[0].entity, box);
  EXPECT_NEAR(hits[0].distance, 8.2F, 1e-4F);
  EXPECT_TRUE(Near(hits[0].point, {9, 1, 0}, 1e-4F));
  EXPECT_TRUE(Near(hits[0].normal, {-0.8F, 0.6F, 0}, 1e-4F));
  EXPECT_EQ(hits[1].entity, ball);
  EXPECT_NEAR(hits[1].distance, 20 - std::sqrt(9 - 2.56F), 1e-4F);

  const Quaternionf turn = AxisAngle({0, 0, 1}, kPi / 4);
  EXPECT_NEAR(physics.Sweep(QueryShape::Box({1, 1, 1}, turn), {}, {30, 0, 0})->distance,
              9 - std::sqrt(2.0F), 1e-4F);
  EXPECT_NEAR(physics.Sweep(QueryShape::Capsule(0.5F, 2), {20, 9, 0}, {20, 0, 0})->distance, 5.5F,
              1e-4F);
  EXPECT_FALSE(physics.Sweep(QueryShape::Sphere(1), {}, {7.9F, 0, 0}));
}

TEST_F(PhysicsTest, ASweepThatStartsInTouchHitsOnlyIfItGoesDeeper) {
  Floor();
  const PhysicsQueries& physics = QueryPhysics(world);
  for (const float y : {0.5F, 0.4F}) {
    const QueryShape crate = QueryShape::Box({0.5F, 0.5F, 0.5F});
    EXPECT_FALSE(physics.Sweep(crate, {0, y, 0}, {9, y, 0}));
    EXPECT_FALSE(physics.Sweep(crate, {0, y, 0}, {0, 9, 0}));
    EXPECT_EQ(physics.Sweep(crate, {0, y, 0}, {9, 0, 0}).value().distance, 0);
  }
}

TEST_F(PhysicsTest, OverlapsAreNearestFirstAndKeepToTheirFilter) {
  const Entity far = Make(root, At(3.9F, 0, 0), SphereCollider{}, CollisionMasks{2});
  const Entity older =
      Make(root, At(0, 2, 0), RigidBody{.bKinematic = true}, BoxCollider{}, CollisionMasks{4});
  Make(older, At(0, -1, 0), SphereCollider{});
  Advance(1);
  const Entity newer = Make(root, At(-2, 0, 0), BoxCollider{}, CollisionMasks{2});
  const Entity zone = Make(root, SphereCollider{.bIsTrigger = true});
  Make(root, At(2.9F, 2.9F, 0), SphereCollider{});  // Meets only its bounds.
  const PhysicsQueries& physics = QueryPhysics(world);
  const QueryShape blast = QueryShape::Sphere(3);
  EXPECT_THAT(physics.Overlap(blast, {}), ElementsAre(older, newer, far));
  EXPECT_THAT(physics.Overlap(blast, {}, {.groups = 2}), ElementsAre(newer, far));
  EXPECT_THAT(physics.Overlap(blast, {}, {.ignore = older, .triggers = true}),
              ElementsAre(zone, newer, far));
}

TEST_F(PhysicsTest, RandomOverlapsAgreeWithGeometryWhileBodiesMove) {
  Dice dice(8);
  const auto any = [&] {
    return Vector3f{dice.Between(-9, 9), dice.Between(-9, 9), dice.Between(-9, 9)};
  };
  std::vector<Entity> balls(100);
  for (Entity& ball : balls) ball = Make(root, TransformComponent{any()}, SphereCollider{});
  for (int round = 0; round < 100; ++round) {
    world.Modify<TransformComponent>(balls[dice.Below(balls.size())])->position = any();
    const Vector3f at = any();
    std::vector<Entity> expected = balls;
    const auto distance = [&](Entity ball) { return Length(Position(ball) - at); };
    std::erase_if(expected, [&](Entity ball) { return distance(ball) > 5; });
    std::ranges::sort(expected, {}, distance);
    ASSERT_EQ(QueryPhysics(world).Overlap(QueryShape::Sphere(4), at), expected);
  }
}

TEST_F(PhysicsTest, ABadQueryFindsNothingAndIsReported) {
  Floor();
  const PhysicsQueries& physics = QueryPhysics(world);
  const auto expect = [&](bool found, const char* call) {
    EXPECT_FALSE(found);
    Advance(2);
    EXPECT_THAT(Reported(), ElementsAre("W0618"));
    EXPECT_THAT(messages, testing::HasSubstr(call));
  };
  expect(physics.Raycast({0, 1, 0}, {0, -INFINITY, 0}).has_value(), "Raycast");
  expect(physics.Sweep(QueryShape::Sphere(-1), {0, 9, 0}, {}).has_value(), "Sweep");
  expect(!physics.Overlap(QueryShape::Box({1, 1, 1}, {0, 0, 0, 0}), {}).empty(), "Overlap");
}

TEST(QueriesTest, SystemsGetTheSameAnswersOnAnyNumberOfThreads) {
  kit::ThreadExecutor threads(3);
  std::vector<std::uint64_t> hashes;
  for (Executor* executor : {static_cast<Executor*>(nullptr), static_cast<Executor*>(&threads)}) {
    Lab lab(modules::physics_lab(), executor);
    lab.Spawn("Mound");
    lab.Make(lab.root, At(0, 3, 0), RigidBody{}, ConeCollider{});
    Entity sonar;
    for (int i = 0; i < 1100; ++i) {
      const float x = static_cast<float>(i) / 200 - 3;
      sonar = lab.Make(lab.root, Sonar{{{x, 9, 0}, {x, 0, 0.2F}}}, Tally{});
    }
    lab.Advance(2);
    EXPECT_NE(lab.world.Get<Tally>(sonar)->digest, 0);
    hashes.push_back(lab.world.Hash());
  }
  EXPECT_GT(threads.TasksRun(), 0);
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST_F(PhysicsTest, SmoothMatricesMoveEvenlyOneStepBehindAtAnyFrameRate) {
  RigidBody flying = Drifting({3, 0, 0});
  flying.vAngularVelocity = {0, 0, 2};
  const Entity body = Make(root, flying, SphereCollider{});
  const Entity lamp = Make(body, At(1, 0, 0), MatrixComponent{});
  const Entity flier =
      Make(root, At(0, 9, 0), CharacterController{.vMove = {0, 0, 2}, .fGravityScale = 0});
  const Entity post = Make(root, At(0, -9, 0), BoxCollider{});
  const auto drawn = [&](Entity entity) {
    return QueryPhysics(world).SmoothMatrix(entity).Position();
  };
  Advance(1);
  for (int frame = 1; frame < 50; ++frame) {
    Advance(1, 1.0F / 144);
    const float time = static_cast<float>(frame) / 144;
    ASSERT_TRUE(Near(drawn(body), {3 * time, 0, 0}, 1e-4F));
    ASSERT_TRUE(Near(drawn(lamp), {3 * time + std::cos(2 * time), std::sin(2 * time), 0}, 1e-4F));
    ASSERT_TRUE(Near(drawn(flier), {0, 9, 2 * time}, 1e-4F));
    ASSERT_EQ(drawn(post), Position(post));
  }
  world.Modify<TransformComponent>(body)->position = {50, 0, 0};
  EXPECT_EQ(drawn(body), Position(body));
  Advance(1, 0);
  EXPECT_EQ(drawn(body), Position(body));
}

}  // namespace
}  // namespace lab
