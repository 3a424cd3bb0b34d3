// Each entity's stream of random numbers.

#include <array>
#include <climits>
#include <set>

#include "core/kit.h"
#include "core/thread_executor.h"
#include "random_suite.module.h"
#include "warren/checkpoint.h"
#include "warren/save.h"

namespace kit {
namespace {

struct Roll : System {
  struct Inputs {};
  struct Outputs {
    Required<Counter> counter;
    Random random;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    outputs.counter.Modify().count = outputs.random.Between(0, INT_MAX);
  }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Ping& /*ping*/) {
    outputs.random.Next();
  }
};

/// It shares no component with `Roll`, only the streams.
struct Wander : System {
  struct Inputs {};
  struct Outputs {
    Required<Speed> speed;
    Random random;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    outputs.speed.Modify().value = outputs.random.Uniform();
  }
};

struct Table {
  explicit Table(std::uint64_t seed, Executor* executor = nullptr)
      : world({.modules = {modules::random_suite()},
               .executor = executor,
               .min_parallel_seconds = 0,
               .seed = seed}) {}

  Entity Add() { return world.Create(world.Root(), Counter{}, Speed{}); }
  /// What each entity rolls, with one that is new.
  std::vector<int> Play() {
    Add();
    world.Update(0);
    std::vector<int> rolls;
    for (const Entity each : world.Children(world.Root()))
      rolls.push_back(world.Get<Counter>(each)->count);
    return rolls;
  }

  World world;
};

TEST(RandomTest, AStreamIsSplitMix64) {
  World world;
  Random random = world.RandomOf(world.Root());
  random.Seed(0);
  // The first outputs of the reference implementation, from the state 0.
  EXPECT_EQ(random.Next(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(random.Next(), 0x6e789e6aa1b965f4U);
}

TEST(RandomTest, RangesAreEvenAndKeepTheirEnds) {
  World world;
  Random random = world.RandomOf(world.Root());
  std::array<int, 5> faces = {};
  int hits = 0;
  double sum = 0;
  for (int i = 0; i < 10'000; ++i) {
    const int face = random.Between(-2, 2) + 2;
    ++faces.at(static_cast<std::size_t>(face));
    hits += random.Chance(0.25) ? 1 : 0;
    sum += random.Uniform(2, 4);
    ASSERT_LT(random.Uniform(16'777'215.0F, 16'777'216.0F), 16'777'216.0F);
  }
  // Four standard deviations.
  for (const int count : faces) EXPECT_NEAR(count, 2000, 160);
  EXPECT_NEAR(hits, 2500, 174);
  EXPECT_NEAR(sum / 10'000, 3, 0.024);
  EXPECT_EQ(random.Between(3, 1), 3);
  EXPECT_NE(random.Between(INT64_MIN, INT64_MAX), random.Between(INT64_MIN, INT64_MAX));
}

TEST(RandomTest, EntitiesAndSeedsDifferButThreadsDoNot) {
  ThreadExecutor executor(2);
  Table alone(1);
  Table threaded(1, &executor);
  Table other(2);
  for (Table* table : {&alone, &threaded, &other}) {
    for (int i = 0; i < 1000; ++i) table->Add();
    table->Play();
  }
  const std::vector<int> rolls = alone.Play();
  EXPECT_EQ(std::set(rolls.begin(), rolls.end()).size(), rolls.size());
  EXPECT_EQ(threaded.Play(), rolls);
  EXPECT_EQ(threaded.world.Hash(), alone.world.Hash());
  EXPECT_NE(other.Play(), rolls);
  EXPECT_THAT(alone.world.Ambiguities().at(0).components, ElementsAre("warren::Random"));
}

TEST(RandomTest, OneEntitysDrawsChangeNothingForAnother) {
  Table quiet(1);
  Table busy(1);
  quiet.Add();
  busy.world.SendNow(busy.Add(), Ping{});
  EXPECT_NE(quiet.world.Hash(), busy.world.Hash());
  const std::vector<int> a = quiet.Play();
  const std::vector<int> b = busy.Play();
  EXPECT_NE(a[0], b[0]);
  EXPECT_EQ(a[1], b[1]);
}

TEST(RandomTest, SavesAndCheckpointsKeepStreamsThatHaveYetToStart) {
  Table table(7);
  const Entity gone = table.Add();
  table.Play();
  table.world.Destroy(gone);
  table.Add();
  table.world.Destroy(table.Add());
  Checkpoint checkpoint;
  ASSERT_TRUE(table.world.Capture(checkpoint));
  const std::string bytes = *SaveToMemory(table.world);
  const std::vector<int> future = table.Play();

  ASSERT_TRUE(table.world.Restore(checkpoint));
  EXPECT_EQ(table.Play(), future);
  Table other(8);
  other.Play();
  ASSERT_TRUE(LoadFromMemory(other.world, bytes));
  EXPECT_EQ(other.Play(), future);
}

TEST(RandomTest, AnUnloadedEntityGoesOnWithItsStream) {
  World world;
  const Entity twins[] = {world.Create(world.Root()), world.Create(world.Root())};
  for (const Entity twin : twins) world.RandomOf(twin).Seed(5);
  const Entity back = *LoadFromMemory(world, *Unload(world, twins[0]));
  EXPECT_EQ(world.RandomOf(back).Next(), world.RandomOf(twins[1]).Next());
  EXPECT_EQ(world.RandomOf(twins[0]).Next(), 0);
}

}  // namespace
}  // namespace kit
