// Memory follows what is alive.

#include <random>

#include "allocation_suite.module.h"
#include "core/allocation_counter.h"
#include "core/kit.h"
#include "warren/checkpoint.h"
#include "warren/follower.h"

namespace kit {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20U;

class MemoryTest : public testing::Test {
 public:
  std::vector<Entity> Crowd(int count, const EntityPatch& patch) {
    world.AddTemplate(patch.ToTemplate("One"));
    std::vector<Entity> crowd;
    crowd.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i)
      crowd.push_back(*world.SpawnEntityFromTemplate("One", world.Root()));
    return crowd;
  }
  void Play(int frames) {
    for (; frames > 0; --frames) world.Update(0.1F);
  }
  std::size_t Used() const { return LiveBytes() - before; }

  World world{{.modules = {modules::allocation_suite()}}};
  std::size_t before = LiveBytes();
};

TEST_F(MemoryTest, ACrowdThatPassesThroughManyTablesLeavesThemEmpty) {
  const std::vector<Entity> crowd = Crowd(
      10'000,
      EntityPatch(Health{}, Counter{}, Cell{}, Shield{}, Target{}, Padded{}, MatrixComponent{}));
  const std::vector<const TypeInfo*> types = world.Components(crowd.front());
  Play(8);
  const std::size_t at_rest = Used();
  for (unsigned step = 1; step < 64; ++step) {
    const TypeInfo& type = *types[static_cast<std::size_t>(std::countr_zero(step))];
    for (const Entity entity : crowd)
      world.SetEnabled(entity, type, !world.IsEnabled(entity, type));
    ASSERT_LT(Used(), 10 * at_rest + 20 * kMegabyte);
  }
  Play(8);
  EXPECT_LT(Used(), 2 * at_rest);
}

TEST_F(MemoryTest, SetsOfComponentsThatHaveGoneAreForgotten) {
  const std::vector<Entity> crowd =
      Crowd(100, EntityPatch(Health{}, Counter{}, Cell{}, Shield{}, Target{}, Padded{}, Walker{},
                             Label{}, Scratch{}, Fuel{}, Engine{}, ScaleComponent{}, Identifier{},
                             CollisionMasks{}));
  const std::vector<const TypeInfo*> types = world.Components(crowd.front());
  const CachedQuery query =
      *world.CreateQuery(QueryFilter().Include<Health>().Optional<Shield, FromParents>());
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int frame = 0; frame < 120; ++frame) {
    std::size_t healthy = 0;
    for (const Entity entity : crowd) {
      world.SetEnabled(entity, *types[random() % types.size()], random() % 2 == 0);
      healthy += world.IsEnabled<Health>(entity) ? 1 : 0;
    }
    world.Events().RegisterEvent(Ping{});
    Play(1);
    ASSERT_EQ(query.Count(), healthy);
    ASSERT_LT(Used(), 4 * kMegabyte) << frame;
  }
}

TEST_F(MemoryTest, DestroyingACrowdGivesBackAllButItsSlots) {
  constexpr int kCount = 50'000;
  {
    const std::vector<Entity> crowd =
        Crowd(kCount, EntityPatch(TransformComponent{}, MatrixComponent{}, Burning{}));
    for (const Entity entity : crowd) {
      world.Events().RegisterEventWithEntity(entity, Echo{}, ON_ENTITY, {.lifetime = 100});
      world.Events().RegisterEventWithEntity(entity, Echo{}, ON_ENTITY, {.delay = 100});
      world.SetLifetime<Burning>(entity, 100);
    }
    Play(1);
    for (const Entity entity : std::span(crowd).subspan(1)) world.Destroy(entity);
    Play(12);
    EXPECT_TRUE(world.Has<Burning>(crowd.front()));
  }
  EXPECT_LT(Used(), 64 * kCount + 2 * kMegabyte);
}

TEST_F(MemoryTest, DroppedQueriesLeaveNothingBehind) {
  Crowd(5000, EntityPatch(Health{}));
  const std::size_t at_rest = Used();
  for (const TypeInfo* type : world.GetSchema().Types()) {
    if (type->kind != TypeKind::kComponent) continue;
    EXPECT_EQ(
        world.CreateQuery(QueryFilter().Include<Health>().Optional(type->full_name, FromParents()))
            ->Count(),
        5000);
  }
  EXPECT_LT(Used(), at_rest + 8192);
}

TEST_F(MemoryTest, AFollowerThatNeverReadsTakesNoMoreThanTheWorld) {
  const Follower idle = *Follower::Create(world, {.components = {&TypeOf<Health>()}});
  for (int i = 0; i < 200'000; ++i) {
    const Entity entity = world.Create(world.Root());
    world.Add<Health>(entity);
    world.Destroy(entity);
  }
  EXPECT_LT(Used(), kMegabyte);
}

TEST_F(MemoryTest, ThoseWhoDoNotReadKeepNothingOfACrowdThatHasGone) {
  constexpr int kCount = 50'000;
  world.SetSystemEnabled("UpdateWorldMatrix", false);
  const Follower idle = *Follower::Create(world, {.components = {&TypeOf<Health>()}});
  const Entity group = world.Create(world.Root());
  for (int i = 0; i < kCount; ++i)
    world.Create(group, Health{}, TransformComponent{}, MatrixComponent{});
  for (int frame = 0; frame < 24; ++frame) {
    if (frame == 8) world.Destroy(group);
    world.Update(0);
  }
  EXPECT_LT(Used(), 64 * kCount);
}

TEST_F(MemoryTest, ACheckpointKeepsOneVersionOfATemplateHoweverOftenItIsReloaded) {
  const auto version = [](int points) {
    EntityPatch level(Health{points});
    for (int i = 0; i < 200; ++i) level.AddChild("c" + std::to_string(i), EntityPatch(Cell{i}));
    return level.ToTemplate("Level");
  };
  world.AddTemplate(version(0));
  Checkpoint checkpoint;
  ASSERT_TRUE(world.Capture(checkpoint));
  world.ReloadTemplates({version(1)});
  const std::size_t after_one = Used();
  for (int points = 2; points < 20; ++points) world.ReloadTemplates({version(points)});
  EXPECT_LT(Used(), after_one + after_one / 4);
}

TEST_F(MemoryTest, AReusedCheckpointAllocatesNothing) {
  const std::vector<Entity> crowd =
      Crowd(1000, EntityPatch(TransformComponent{}, MatrixComponent{}, Burning{}));
  world.SetLifetime<Burning>(crowd.front(), 100);
  Checkpoint checkpoint;
  const auto rewind = [&] {
    ASSERT_TRUE(world.Capture(checkpoint));
    world.Destroy(crowd[5]);
    world.Modify<TransformComponent>(crowd[6])->position.x = 1;
    Play(1);
    ASSERT_TRUE(world.Restore(checkpoint));
  };
  for (int i = 0; i < 12; ++i) rewind();
  const std::size_t allocations = AllocationCount();
  for (int i = 0; i < 8; ++i) rewind();
  EXPECT_EQ(AllocationCount(), allocations);
}

}  // namespace
}  // namespace kit
