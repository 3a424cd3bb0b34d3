#pragma once

#include <cstddef>
#include <thread>
#include <vector>

#include "platform/host.h"
#include "warren/executor.h"

namespace kit {

/// An executor on plain threads, which ThreadSanitizer understands and the machine does not cap.
class ThreadExecutor final : public warren::Executor {
 public:
  explicit ThreadExecutor(std::size_t threads) : threads_(threads) { warren::test::NeedThreads(); }

  std::size_t Concurrency() const override { return threads_; }

  void Run(std::size_t count, Task task, void* context) override {
    tasks_run_ += count;
    std::vector<std::thread> workers;
    for (std::size_t worker = 0; worker < threads_ && worker < count; ++worker) {
      // Last to first, so that nothing can depend on tasks starting in order.
      workers.emplace_back([=, this] {
        for (std::size_t i = worker; i < count; i += threads_) task(context, count - 1 - i);
      });
    }
    for (std::thread& worker : workers) worker.join();
  }

  std::size_t TasksRun() const { return tasks_run_; }

 private:
  std::size_t threads_;
  std::size_t tasks_run_ = 0;
};

}  // namespace kit
