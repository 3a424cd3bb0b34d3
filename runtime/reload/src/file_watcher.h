#pragma once

#include <chrono>
#include <set>
#include <string>

#include "file_survey.h"

namespace warren::reload {

/// Says when files have changed and then come to rest, and which.
///
/// The operating system announces most changes at once. For the others, each poll looks at a few
/// files in turn, so its cost does not depend on how many there are.
class FileWatcher {
 public:
  FileWatcher(WatchList list, double settle_seconds);

  /// True once for each burst of changes.
  bool Poll();
  /// What the true polls have found since the last call, as `FileSurvey::TakeChanges` gives it.
  std::set<std::string> TakeChanges();
  /// Makes the next poll true, unless files are changing then.
  void Trigger();
  /// Whether the files are still as the last true poll found them. If not, another will follow.
  /// Those that were `read` since are looked at, in case no change of theirs is announced.
  bool Confirm(const std::set<std::string>& read = {});
  /// Takes the changes that have been noticed as a true poll would, so that none follows from them.
  void Accept();

 private:
  using Clock = std::chrono::steady_clock;

  void NoteChange();

  FileSurvey survey_;
  Clock::duration settle_;
  std::set<std::string> accepted_;
  bool pending_ = false;
  Clock::time_point last_change_;
  Clock::time_point next_check_;
};

}  // namespace warren::reload
