#pragma once

#include <cstddef>

namespace warren {

/// Runs a world's systems on several threads. Implement it on a game's own job system, or use
/// `warren::TbbExecutor` from `warren::parallel`. Results never depend on it.
class Executor {
 public:
  using Task = void (*)(void* context, std::size_t index);

  virtual ~Executor() = default;

  /// How many tasks can run at once, counting the calling thread.
  virtual std::size_t Concurrency() const = 0;

  /// Calls `task(context, i)` once for each `i` below `count`, in any order and on any threads, and
  /// returns when all have finished. Giving an index to the same thread each time keeps caches
  /// warm. A task adopts the floating-point mode of the caller, and then restores its thread's.
  virtual void Run(std::size_t count, Task task, void* context) = 0;
};

}  // namespace warren
