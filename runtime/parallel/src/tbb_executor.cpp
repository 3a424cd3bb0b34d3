#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "warren/parallel.h"

namespace warren {

struct TbbExecutor::Arena {
  explicit Arena(std::size_t count) : threads(count), arena(static_cast<int>(count)) {}

  std::size_t threads;
  tbb::task_arena arena;
};

TbbExecutor::TbbExecutor(std::size_t threads) {
  const auto available = static_cast<std::size_t>(tbb::info::default_concurrency());
  arena_ = std::make_unique<Arena>(threads == 0 ? available : std::min(threads, available));
}

TbbExecutor::~TbbExecutor() = default;

std::size_t TbbExecutor::Concurrency() const { return arena_->threads; }

void TbbExecutor::Run(std::size_t count, Task task, void* context) {
  const auto body = [&](std::size_t index) { task(context, index); };
  arena_->arena.execute([&] {
    if (count <= arena_->threads) {
      // Each thread gets the same rows as in the last frame, which are still in its cache.
      tbb::parallel_for(std::size_t{0}, count, body, tbb::static_partitioner());
    } else {
      tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner());
    }
  });
}

}  // namespace warren
