#include "file_watcher.h"

#include <utility>

namespace warren::reload {
namespace {

/// How many times longer than usual to wait for a save that looks unfinished.
constexpr int kPatience = 20;

}  // namespace

FileWatcher::FileWatcher(WatchList list, double settle_seconds)
    : survey_(std::move(list)),
      settle_(std::chrono::duration_cast<Clock::duration>(
          std::chrono::duration<double>(settle_seconds))) {}

void FileWatcher::NoteChange() {
  pending_ = true;
  last_change_ = Clock::now();
  next_check_ = last_change_ + settle_;
}

void FileWatcher::Trigger() { pending_ = true; }

bool FileWatcher::Poll() {
  if (!pending_) survey_.Rest();
  if (survey_.Listen() || (!pending_ && survey_.Sweep())) NoteChange();
  if (!pending_ || Clock::now() < next_check_ || !Confirm()) return false;
  if (survey_.LooksHalfSaved() && Clock::now() < last_change_ + kPatience * settle_) {
    next_check_ = Clock::now() + settle_;
    return false;
  }
  Accept();
  return true;
}

void FileWatcher::Accept() {
  pending_ = false;
  accepted_.merge(survey_.TakeChanges());
}

std::set<std::string> FileWatcher::TakeChanges() { return std::exchange(accepted_, {}); }

bool FileWatcher::Confirm(const std::set<std::string>& read) {
  const bool heard = survey_.Listen();
  const bool seen = survey_.MissedAny() ? survey_.Scan() : !heard && survey_.Check(read);
  if (heard || seen) NoteChange();
  return !heard && !seen;
}

}  // namespace warren::reload
