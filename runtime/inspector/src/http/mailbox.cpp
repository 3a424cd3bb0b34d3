#include "http/mailbox.h"

#include <memory>

namespace warren::inspector {

bool Mailbox::Call(FunctionRef<void()> work, std::chrono::milliseconds patience) {
  Job job = {work};
  std::unique_lock lock(mutex_);
  jobs_.push_back(&job);
  changed_.notify_all();
  changed_.wait_for(lock, patience, [&] { return closed_ || job.stage != Job::Stage::kWaiting; });
  if (job.stage == Job::Stage::kWaiting) {
    std::erase(jobs_, &job);
    return false;
  }
  changed_.wait(lock, [&] { return job.stage == Job::Stage::kDone; });
  return true;
}

void Mailbox::Serve(std::chrono::milliseconds wait) {
  std::unique_lock lock(mutex_);
  if (wait.count() != 0) changed_.wait_for(lock, wait, [&] { return !jobs_.empty(); });
  // Work that arrives meanwhile waits for the next frame, so that a busy client cannot hold this
  // one.
  for (std::size_t left = jobs_.size(); left != 0 && !jobs_.empty(); --left) {
    // Its caller is released even if the game's own code throws.
    const auto finish = [&](Job* job) {
      lock.lock();
      job->stage = Job::Stage::kDone;
      changed_.notify_all();
    };
    const std::unique_ptr<Job, decltype(finish)> job(jobs_.front(), finish);
    jobs_.pop_front();
    job->stage = Job::Stage::kRunning;
    lock.unlock();
    job->work();
  }
}

void Mailbox::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace warren::inspector
