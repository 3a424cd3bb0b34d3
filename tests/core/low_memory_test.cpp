#include "core/allocation_counter.h"
#include "core/kit.h"
#include "kit.module.h"
#include "warren/save.h"

namespace kit {
namespace {

Template Squad(bool patched) {
  EntityPatch squad(Health{3}, Label{"a label that is too long for a small string", {1}});
  squad.AddChild("scout", EntityPatch(Burning{1}, Buff{1, "a"}, Buff{2, "b"}));
  if (patched)
    squad.AddChild("medic",
                   EntityPatch(Engine{}, Label{"another label, which a patch has added", {2}}));
  return squad.ToTemplate("Squad");
}

TEST(LowMemoryTest, ALoadEitherFitsOrLeavesTheGameRunning) {
  World large({.modules = {modules::kit()}});
  large.AddTemplate(Squad(false));
  for (int i = 0; i < 1500; ++i)
    large.Add(*large.SpawnEntityFromTemplate("Squad", large.Root()), Shield{i}, 5);
  const std::string bytes = *SaveToMemory(large);

  LimitMemory(32768);
  const Status unsaved = SaveToMemory(large);
  LimitMemory({});
  EXPECT_THAT(Codes(unsaved), ElementsAre("W0510"));

  for (const bool patched : {false, true}) {
    World world({.modules = {modules::kit()}});
    world.AddTemplate(Squad(patched));
    world.SpawnEntityFromTemplate("Squad", world.Root());
    const std::uint64_t hash = world.Hash();
    std::size_t refusals = 0;
    for (std::size_t room = 32768; world.Hash() == hash; room += room / 6) {
      LimitMemory(room);
      const Result<Entity> loaded = LoadFromMemory(world, bytes);
      LimitMemory({});
      if (loaded) break;
      ASSERT_THAT(Codes(loaded), ElementsAre("W0510"));
      ++refusals;
    }
    EXPECT_GT(refusals, 10U);
    EXPECT_EQ(world.EntityCount(), 1 + 1500 * (patched ? 3U : 2U));
  }
}

TEST(LowMemoryTest, AWorldWhoseEntitiesHaveTakenAllMemoryCanEnd) {
  std::optional<World> world(std::in_place, WorldOptions{.modules = {modules::kit()}});
  const Entity level = world->Create(world->Root());
  for (int i = 0; i < 5000; ++i)
    world->Add(world->Create(level), Label{std::string(100, 'x'), {i}});
  const std::size_t before = LiveAllocationCount();
  LimitMemory(1024);
  world.reset();
  LimitMemory({});
  EXPECT_LT(LiveAllocationCount(), before);
}

}  // namespace
}  // namespace kit
