#pragma once

#include <cstddef>
#include <memory>

#include "warren/executor.h"

namespace warren {

/// An `Executor` on oneTBB. Several worlds may share one.
class TbbExecutor final : public Executor {
 public:
  /// Uses at most `threads`, counting the caller's, and no more than the machine has. 0 is all.
  explicit TbbExecutor(std::size_t threads = 0);
  ~TbbExecutor() override;

  std::size_t Concurrency() const override;
  void Run(std::size_t count, Task task, void* context) override;

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace warren
