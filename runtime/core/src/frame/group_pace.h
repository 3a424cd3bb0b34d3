#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>

#include "systems/parallel_runner.h"

namespace warren::detail {

/// Decides whether a group of systems goes through the `ParallelRunner`, which costs a small world
/// more than its systems do. The results are the same either way.
class GroupPace {
 public:
  bool WantsThreads() const { return wants_threads_; }

  /// `least` is the shortest work that threads are used for.
  void NoteParallel(const ParallelRunner::Work& work, double least) {
    // A lull does not count, or work that comes in bursts would seldom get threads.
    constexpr std::size_t kLull = 4;
    calm_turns_ = work.longest_stage >= least ? 0 : calm_turns_ + 1;
    wants_threads_ = calm_turns_ < kLull;
    limit_ = std::max(least, 2 * work.seconds);
    seconds_ = work.seconds;
  }

  /// Calls `run`, and notices when it has grown.
  template <class Run>
  void RunInOrder(std::size_t entity_count, const Run& run) {
    // Reading the clock would itself be much of a group that has nothing to do.
    constexpr double kTiny = 3e-6;
    constexpr std::size_t kTurnsBetweenLooks = 16;
    const bool same_size = std::exchange(entity_count_, entity_count) == entity_count;
    if (seconds_ < kTiny && same_size && ++turns_ % kTurnsBetweenLooks != 0) return run();
    const auto start = std::chrono::steady_clock::now();
    run();
    seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    wants_threads_ = seconds_ >= limit_;
  }

 private:
  bool wants_threads_ = true;
  double seconds_ = 0;
  double limit_ = 0;
  std::size_t entity_count_ = 0;
  std::size_t turns_ = 0;
  std::size_t calm_turns_ = 0;
};

}  // namespace warren::detail
