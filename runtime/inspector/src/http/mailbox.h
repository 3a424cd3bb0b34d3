#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>

#include "warren/function_ref.h"

namespace warren::inspector {

/// Hands work from the server's threads to the game's.
class Mailbox {
 public:
  /// Waits until the game's thread has run `work`. False when it has not started within `patience`,
  /// or the mailbox is closed: then it never runs.
  bool Call(FunctionRef<void()> work, std::chrono::milliseconds patience);

  /// Runs the work that is waiting, after waiting at most `wait` for there to be some.
  void Serve(std::chrono::milliseconds wait);

  void Close();

 private:
  struct Job {
    enum class Stage : std::uint8_t { kWaiting, kRunning, kDone };

    FunctionRef<void()> work;
    Stage stage = Stage::kWaiting;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job*> jobs_;
  bool closed_ = false;
};

}  // namespace warren::inspector
