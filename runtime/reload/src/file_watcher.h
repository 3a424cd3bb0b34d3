#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "warren/platform/file_stamp.h"
#include "warren/platform/notifier.h"

namespace warren::reload {

struct WatchList {
  std::set<std::string> files = {};
  /// For each folder, the extensions that count at any depth below it, such as ".yml".
  std::map<std::string, std::set<std::string>> folders = {};
};

/// Says when files have changed and then come to rest.
///
/// The operating system announces most changes at once. For the others, each poll looks at a few
/// files in turn, so its cost does not depend on how many there are.
class FileWatcher {
 public:
  FileWatcher(WatchList list, double settle_seconds);
  FileWatcher(const FileWatcher&) = delete;
  FileWatcher& operator=(const FileWatcher&) = delete;

  /// True once for each burst of changes.
  bool Poll();
  /// Makes the next poll true, unless files are changing then.
  void Trigger();
  /// Whether the files are still as the last true poll found them. If not, another will follow.
  bool Confirm();
  /// Forgets the changes that have been noticed, so that no true poll follows from them.
  void Accept();

 private:
  using Clock = std::chrono::steady_clock;
  using Stamps = std::map<std::string, platform::FileStamp>;

  bool Counts(const std::string& path, bool is_folder) const;
  /// Whether the operating system has announced a change.
  bool Listen();
  /// Whether one of the next few files has changed.
  bool Sweep();
  /// Whether any file differs from when it was last seen.
  bool Scan();
  bool LooksHalfSaved() const;
  void NoteChange();

  WatchList list_;
  Clock::duration settle_;
  platform::Notifier notifier_;
  /// The files at the last scan, and at the last true poll.
  Stamps seen_;
  Stamps accepted_;
  /// The files and the folders at the last scan.
  std::vector<std::pair<std::string, platform::FileStamp>> sweep_;
  std::size_t next_ = 0;
  std::set<std::string> unfinished_;
  bool pending_ = false;
  Clock::time_point last_change_;
  Clock::time_point next_scan_;
};

}  // namespace warren::reload
