#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "warren/platform/file_stamp.h"
#include "warren/platform/notifier.h"

namespace warren::reload {

struct WatchList {
  std::set<std::string> files = {};
  /// For each folder, the extensions that count at any depth below it, such as ".yml".
  std::map<std::string, std::set<std::string>> folders = {};
  /// Those of the folders whose other files are listed among the changes, though they do not count.
  std::set<std::string> noted_folders = {};
};

/// Knows which files have changed. The calls that look for changes return whether they found one
/// that counts. Only `Scan` costs as much as there are files, and the others call it only when a
/// folder has come or gone, or a change was not announced.
class FileSurvey {
 public:
  explicit FileSurvey(WatchList list);

  /// Hears what the operating system has announced.
  bool Listen();
  /// Looks at the next few files and folders in turn.
  bool Sweep();
  /// Looks at `paths`, the changed files, and the list's own files and folders.
  bool Check(const std::set<std::string>& paths);
  /// Looks at everything.
  bool Scan();

  /// Whether a change went unannounced, so that others may. True until `Rest`.
  bool MissedAny() const { return missed_any_; }
  void Rest() { missed_any_ = false; }

  /// Whether a changed file is still open for writing, or has vanished or become empty.
  bool LooksHalfSaved() const;
  /// The files that have changed since the last call; and all the list's folders, if a folder or a
  /// link to one has.
  std::set<std::string> TakeChanges();

 private:
  enum class Kind : std::uint8_t { kIgnored, kNoted, kFile };
  struct Entry {
    platform::FileStamp stamp;
    bool is_folder = false;
  };
  using Entries = std::map<std::string, Entry>;

  /// What a file at `path` would be.
  Kind KindOfFile(const std::string& path) const;
  /// Whether only a scan can tell what is, or was, at `path`.
  bool IsLikeFolder(const std::string& path) const;
  void Note(const std::string& path);
  void Look(const std::string& path);
  /// Whether all that the folder holds is known. It looks at no file that is.
  bool IsFamiliar(const std::string& folder);
  bool Differs(const std::string& path) const;
  bool Miss();
  /// Lists the files that differ among the changes.
  bool Compare(const Entries& before);

  WatchList list_;
  platform::Notifier notifier_;
  /// The files that count and the folders, as they were last seen.
  Entries seen_;
  std::map<std::string, platform::FileStamp> noted_;
  /// The links that lead nowhere or were not entered, and why any folders could not be read.
  std::set<std::string> idle_links_;
  std::string failures_;
  std::string last_swept_;
  bool missed_any_ = false;

  /// The size that each changed file had before.
  std::map<std::string, std::int64_t> changed_;
  /// Whether each changed file that does not count was there before.
  std::map<std::string, bool> changed_noted_;
  bool folders_changed_ = false;
  std::set<std::string> unfinished_;
};

}  // namespace warren::reload
