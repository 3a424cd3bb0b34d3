#include <thread>

#include "core/determinism/population.h"
#include "core/kit.h"
#include "core/thread_executor.h"
#include "ecology.module.h"
#include "outside.module.h"
#include "warren/scene.h"

#if defined(WARREN_HAS_PARALLEL)
#include "warren/parallel.h"
#endif

namespace kit {
namespace {

std::uint64_t HashAfter(int frames, Executor* executor, bool reverse_modules = false) {
  std::vector<Module> list = {modules::ecology(), modules::scene(), modules::outside()};
  if (reverse_modules) std::reverse(list.begin(), list.end());
  World world({.modules = list,
               .on_diagnostic = [](const Diagnostic& fault) { ADD_FAILURE() << fault.ToString(); },
               .executor = executor,
               .min_parallel_seconds = 0});
  Journal() = {"this thread updates the world"};
  AddCreatureTemplate(world);
  const std::vector<Entity> founders = Populate(world, 600);
  for (int frame = 0; frame < frames; ++frame) world.Update(1.0F / 60);
  for (const Entity founder : founders) EXPECT_EQ(world.Get<Engine>(founder)->thrust, frames);
  EXPECT_GT(world.EntityCount(), founders.size() + 100);
  return world.Hash();
}

TEST(DeterminismTest, TheHashIsTheSameOnAnyNumberOfThreadsAndInAnyOrderOfModules) {
  constexpr int kFrames = 1000;
  const std::uint64_t expected = HashAfter(kFrames, nullptr);
  for (const std::size_t threads : {2, 4}) {
    ThreadExecutor executor(threads);
    EXPECT_EQ(HashAfter(kFrames, &executor, threads == 4), expected) << threads << " threads";
    EXPECT_GT(executor.TasksRun(), kFrames * threads);
  }
}

TEST(DeterminismTest, TwoWorldsRunOnTwoThreadsWithoutTouchingEachOther) {
  const std::uint64_t expected = HashAfter(50, nullptr);
  EXPECT_NE(HashAfter(51, nullptr), expected);
  std::uint64_t other = 0;
  std::thread thread([&] { other = HashAfter(50, nullptr); });
  EXPECT_EQ(HashAfter(50, nullptr), expected);
  thread.join();
  EXPECT_EQ(other, expected);
}

TEST(DeterminismTest, TheTbbExecutorGivesTheSameHash) {
#if defined(WARREN_HAS_PARALLEL)
  TbbExecutor executor(2);
  EXPECT_EQ(HashAfter(100, &executor), HashAfter(100, nullptr));
#else
  GTEST_SKIP() << "oneTBB is missing, or would give ThreadSanitizer false races";
#endif
}

}  // namespace
}  // namespace kit
