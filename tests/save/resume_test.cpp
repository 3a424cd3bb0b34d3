#include <random>

#include "generator/workspace.h"
#include "save/ecology_world.h"
#include "warren/save.h"

namespace kit {
namespace {

TEST(Resume, ASnapshotRunsOnInANewProcessAsIfNothingHadHappened) {
  const test::Workspace folder;
  EcologyWorld world;
  Populate(world, 300);
  world.Run(500);
  ASSERT_TRUE(Save(world, folder.Path("middle.save"), {.snapshot = true}));
  world.Run(500);
  EXPECT_GT(world.EntityCount(), 400U);
  const test::Outcome resumed = folder.Run({WARREN_RESUMER, "middle.save"});
  EXPECT_EQ(resumed.err, "");
  EXPECT_EQ(resumed.out, std::to_string(world.Hash()));
}

std::vector<Entity> Everyone(const World& world) {
  std::vector<Entity> all = {world.Root()};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Entity child : world.Children(all[i])) all.push_back(child);
  }
  return all;
}

/// Changes from outside, which leave holes in tables and events in queues.
void Meddle(World& world, unsigned seed) {
  std::mt19937 random(seed);
  const std::vector<Entity> all = Everyone(world);
  const auto pick = [&] { return all[1 + random() % (all.size() - 1)]; };
  for (int step = 0; step < 30; ++step) {
    const Entity entity = pick();
    const int number = static_cast<int>(random() % 1000);
    if (!world.Exists(entity)) continue;
    switch (random() % 8) {
      case 0:
        if (world.Children(entity).begin() == world.Children(entity).end()) world.Destroy(entity);
        break;
      case 1:
        world.SetParent(entity, number % 2 == 0 ? world.Root() : pick());
        break;
      case 2:
        world.Add(entity, Label{"timed", {number}}, 0.05F);
        break;
      case 3:
        world.SetEnabled<Speed>(entity, number % 3 == 0);
        break;
      case 4:
        world.SpawnEntityFromTemplate("Creature", entity, EntityPatch(Counter{number}));
        break;
      case 5:
        world.Add(entity, Burning{number}, 0.1F);
        break;
      default:
        world.Events().RegisterEventWithEntity(world.Root(), Ping{number}, ON_CHILDREN,
                                               {number % 2 == 0 ? 0 : 0.03F, 0.04F});
    }
  }
}

std::vector<int> VisitingOrder(World& world) {
  std::vector<int> order;
  world.CreateQuery(QueryFilter().Include<Counter>())->ForEach([&](const QueryRow& row) {
    order.push_back(row.Get<Counter>()->count);
  });
  return order;
}

TEST(Resume, EitherKindOfSaveResumesExactlyFromAnyMoment) {
  EcologyWorld world;
  Populate(world, 80);
  // It is loaded over again and again, so its tables have another history.
  EcologyWorld copy;
  for (unsigned round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    Meddle(world, round);
    ASSERT_THAT(Codes(LoadFromMemory(copy, *SaveToMemory(world, {.snapshot = round % 2 == 0}))),
                IsEmpty());
    ASSERT_EQ(copy.Hash(), world.Hash());
    for (EcologyWorld* each : {&world, &copy}) {
      Meddle(*each, round + 1000);
      each->Run(8);
    }
    ASSERT_EQ(VisitingOrder(copy), VisitingOrder(world));
    ASSERT_EQ(copy.Hash(), world.Hash());
  }
}

}  // namespace
}  // namespace kit
