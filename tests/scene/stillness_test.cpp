// The scene module computes only what has moved, and the result is as if it computed everything.

#include <bit>
#include <random>
#include <unordered_map>
#include <unordered_set>

#include "core/kit.h"
#include "core/thread_executor.h"
#include "warren/checkpoint.h"
#include "warren/follower.h"
#include "warren/scene.h"

namespace kit {
namespace {

/// A random forest. Its seed also decides how deep it is, and how much of it changes in a frame.
class Level {
 public:
  Level(unsigned seed, Executor* executor)
      : random_(seed),
        world_({.modules = {modules::scene()}, .executor = executor, .min_parallel_seconds = 0}),
        reach_(seed % 3 == 0 ? 3 : 400) {
    if (seed % 2 == 0) Furnish(world_.Root());
    while (entities_.size() < 1500) Grow();
    world_.Update(0);
  }

  /// Writes to some entities, and checks that just those which hang from them are marked.
  void MoveSome() {
    Follower follower = *Follower::Create(world_, {.components = {&TypeOf<MatrixComponent>()}});
    std::unordered_set<Entity> moved;
    const std::size_t count = std::array<std::size_t, 5>{0, 1, 4, 100, 3000}[random_() % 5];
    for (std::size_t i = 0; i < count; ++i) {
      const Entity entity = count == 4 ? entities_[random_() % 3] : Any();
      if (Write(entity)) moved.insert(entity);
    }
    follower.Take();
    world_.Update(0);
    std::unordered_set<Entity> marked;
    for (const Changes::Component& change : follower.Take().components)
      marked.insert(change.entity);
    Check(world_.Root(), {}, [&](Entity entity, bool below_moved) {
      const bool computed = world_.IsEnabled<TransformComponent>(entity);
      const bool changed = moved.contains(entity) || (computed && below_moved);
      EXPECT_EQ(marked.contains(entity), computed && changed);
      return changed;
    });
  }

  void Restructure(bool go_back) {
    for (std::size_t count = random_() % 40; count > 0; --count) Edit(Any());
    if (go_back) {
      Checkpoint checkpoint;
      const std::vector<Entity> entities = entities_;
      ASSERT_TRUE(world_.Capture(checkpoint));
      for (int i = 0; i < 10; ++i) Edit(Any());
      world_.Update(0);
      ASSERT_TRUE(world_.Restore(checkpoint));
      entities_ = entities;
    }
    world_.Update(0);
    Check(world_.Root(), {}, [](Entity /*entity*/, bool /*below_moved*/) { return false; });
  }

 private:
  Entity Any() {
    std::size_t place = random_() % entities_.size();
    while (!world_.Exists(entities_[place])) --place;
    return entities_[place];
  }
  Vector3f Offset() { return {static_cast<float>(random_() % 9), 1, 0}; }

  void Furnish(Entity entity) {
    // Thirds of a turn keep every product exact.
    if (random_() % 40 != 0)
      world_.Add(entity, TransformComponent{Offset(), {0.5F, 0.5F, 0.5F, 0.5F}});
    if (random_() % 40 != 0) world_.Add<MatrixComponent>(entity);
    if (random_() % 4 == 0) world_.Add(entity, ScaleComponent{{1, -1, 1}});
  }
  void Grow() {
    const Entity near =
        entities_[entities_.size() - 1 - random_() % std::min(reach_, entities_.size())];
    const bool top = random_() % 50 == 0 || !world_.Exists(near);
    Furnish(entities_.emplace_back(world_.Create(top ? world_.Root() : near)));
  }

  /// Returns whether that changes the entity's matrix.
  bool Write(Entity entity) {
    const bool placed = world_.IsEnabled<TransformComponent>(entity);
    if (random_() % 8 == 0 && world_.Has<MatrixComponent>(entity)) {
      world_.Modify<MatrixComponent>(entity)->matrix = Compose({1, 1, 1}, {}, Offset());
      return true;
    }
    if (random_() % 4 == 0 && world_.Has<ScaleComponent>(entity)) {
      world_.Modify<ScaleComponent>(entity)->scale.x *= -1;
      return placed && world_.IsEnabled<ScaleComponent>(entity);
    }
    if (auto* transform = world_.Modify<TransformComponent>(entity)) transform->position = Offset();
    return placed;
  }

  template <class T>
  void Flip(Entity entity) {
    if (!world_.Has<T>(entity)) {
      world_.Add<T>(entity);
    } else if (random_() % 3 == 0) {
      world_.Remove<T>(entity);
    } else {
      world_.SetEnabled<T>(entity, !world_.IsEnabled<T>(entity));
    }
  }
  void Edit(Entity entity) {
    switch (random_() % 8) {
      case 0:
        return Flip<TransformComponent>(entity);
      case 1:
        return Flip<MatrixComponent>(entity);
      case 2:
        return Flip<ScaleComponent>(entity);
      case 3:
        return Flip<Identifier>(entity);
      case 4:
        return static_cast<void>(static_cast<bool>(world_.SetParent(entity, Any())));
      case 5:
        if (world_.Children(entity).empty()) world_.Destroy(entity);
        return Grow();
      default:
        Write(entity);
    }
  }

  /// Compares each matrix with one worked out from scratch. `visit` is called for each entity that
  /// has one, with what it returned for the nearest above.
  void Check(Entity entity, Matrix4x4 space, FunctionRef<bool(Entity, bool)> visit,
             bool above = false) {
    if (world_.IsEnabled<MatrixComponent>(entity)) {
      const Matrix4x4& stored = world_.Get<MatrixComponent>(entity)->matrix;
      if (world_.IsEnabled<TransformComponent>(entity)) {
        const auto& local = *world_.Get<TransformComponent>(entity);
        const Vector3f scale = world_.IsEnabled<ScaleComponent>(entity)
                                   ? world_.Get<ScaleComponent>(entity)->scale
                                   : Vector3f{1, 1, 1};
        ASSERT_TRUE(stored == Compose(scale, local.rotation, local.position, space));
      }
      space = stored;
      above = visit(entity, above);
    }
    for (const Entity child : world_.Children(entity)) Check(child, space, visit, above);
  }

  std::mt19937 random_;
  World world_;
  std::size_t reach_;
  std::vector<Entity> entities_ = {world_.Root()};
};

TEST(Stillness, OnlyWhatHangsFromAChangeIsMarkedAndEveryMatrixIsRight) {
  ThreadExecutor executor(2);
  for (unsigned seed = 0; seed < 6 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Level level(seed, seed == 1 || seed == 3 ? &executor : nullptr);
    for (int frame = 0; frame < 15 && !HasFailure(); ++frame) {
      level.MoveSome();
      level.Restructure(frame % 3 == 0);
    }
  }
}

TEST(WorldMatrices, HaveTheBitsOfThePortableProduct) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const auto number = [&] {
    const std::array<float, 4> kinds = {0.F, -0.F, 1e-39F,
                                        std::uniform_real_distribution(-3.F, 3.F)(random)};
    return kinds[std::min<std::size_t>(random() % 12, 3)];
  };
  const auto vector = [&] { return Vector3f{number(), number(), number()}; };
  World world({.modules = {modules::scene()}});
  std::vector<std::pair<Entity, Matrix4x4>> expected;
  for (int i = 0; i < 2000; ++i) {
    Matrix4x4 space;
    for (float& element : space.m) element = number();
    const TransformComponent local = {vector(), {number(), number(), number(), number()}};
    const Entity parent = world.Create(world.Root(), MatrixComponent{space});
    auto& [entity, matrix] =
        expected.emplace_back(world.Create(parent, local, MatrixComponent{}), space);
    const Vector3f scale = i % 2 == 0 ? vector() : Vector3f{1, 1, 1};
    if (i % 2 == 0) world.Add(entity, ScaleComponent{scale});
    detail::Compose<detail::PortableRow>(scale, local.rotation, local.position, space, matrix);
  }
  world.Update(0);
  using Bits = std::array<std::uint32_t, 16>;
  for (const auto& [entity, matrix] : expected) {
    ASSERT_EQ(std::bit_cast<Bits>(world.Get<MatrixComponent>(entity)->matrix),
              std::bit_cast<Bits>(matrix));
  }
}

TEST(Stillness, MovingTheTopOfAFullTreeReachesEveryDepth) {
  World world({.modules = {modules::scene()}});
  const TransformComponent step = {{1, 0, 0}};
  const Entity top = world.Create(world.Root(), step, MatrixComponent{});
  std::vector<Entity> tips(20, top);
  for (Entity& tip : tips) {
    for (int depth = 0; depth < 30; ++depth) tip = world.Create(tip, step, MatrixComponent{});
  }
  world.Update(0);
  world.Modify<TransformComponent>(top)->position.x = 100;
  world.Update(0);
  for (const Entity tip : tips)
    EXPECT_EQ(world.Get<MatrixComponent>(tip)->matrix.Position().x, 130);
}

}  // namespace
}  // namespace kit
