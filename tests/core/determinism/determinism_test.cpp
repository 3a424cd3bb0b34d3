#include <cfenv>
#include <limits>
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
#if defined(__SSE__)
#include <xmmintrin.h>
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
  warren::test::NeedThreads();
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

void UseDefaultMode() {
  std::fesetenv(FE_DFL_ENV);
#if defined(__SSE__)
  _mm_setcsr(_MM_MASK_MASK);  // MinGW leaves this as it is.
#endif
}

/// Runs every task on a thread that is in the default floating-point mode, as a pool's would be if
/// it was started before the game changed its own, and checks that it still is afterwards.
class EarlyPool final : public Executor {
 public:
  std::size_t Concurrency() const override { return 2; }
  void Run(std::size_t count, Task task, void* context) override {
    std::thread([&] {
      UseDefaultMode();
      for (std::size_t i = 0; i < count; ++i) task(context, i);
      volatile float least = std::numeric_limits<float>::min();
      EXPECT_GT(least / 2, 0);
      EXPECT_EQ(std::fegetround(), FE_TONEAREST);
    }).join();
  }
};

/// Updates once in the default mode, and once more after `change_mode`.
std::uint64_t HashInMode(Executor* executor, void (*change_mode)()) {
  World world({.modules = {modules::outside()}, .executor = executor, .min_parallel_seconds = 0});
  for (int i = 0; i < 2000; ++i) {
    const float speed = static_cast<float>(i) * std::numeric_limits<float>::min();
    world.SpawnEntityFromTemplate(EntityPatch(Scratch{41}, Speed{speed}), world.Root());
  }
  world.Update(0);
  change_mode();
  world.Update(0);
  UseDefaultMode();
  return world.Hash();
}

TEST(DeterminismTest, WorkersFollowTheCallersFloatingPointMode) {
  warren::test::NeedThreads();
  std::vector<void (*)()> modes;
#if defined(FE_UPWARD)
  modes.push_back([] { std::fesetround(FE_UPWARD); });
#endif
#if defined(__SSE__)
  modes.push_back([] { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); });
#endif
  const std::uint64_t unchanged = HashInMode(nullptr, [] {});
  for (const auto mode : modes) {
    const std::uint64_t expected = HashInMode(nullptr, mode);
    EXPECT_NE(expected, unchanged);
    EarlyPool pool;
    EXPECT_EQ(HashInMode(&pool, mode), expected);
#if defined(WARREN_HAS_PARALLEL)
    TbbExecutor tbb(2);
    EXPECT_EQ(HashInMode(&tbb, mode), expected);
#endif
  }
}

}  // namespace
}  // namespace kit
