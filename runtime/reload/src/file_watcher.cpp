#include "file_watcher.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "warren/platform/file_stamp.h"
#include "warren/platform/folders.h"
#include "warren/platform/paths.h"

namespace warren::reload {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSweptPerPoll = 8;
/// How many times longer than usual to wait for a save that looks unfinished.
constexpr int kPatience = 20;

/// The template compiler passes over these, which editors and file managers leave.
bool IsHidden(const fs::path& path) { return path.filename().string().starts_with('.'); }

bool HasAnyExtension(const std::string& path, const std::set<std::string>& extensions) {
  return std::any_of(extensions.begin(), extensions.end(),
                     [&](const std::string& each) { return platform::HasExtension(path, each); });
}

}  // namespace

FileWatcher::FileWatcher(WatchList list, double settle_seconds)
    : list_(std::move(list)),
      settle_(std::chrono::duration_cast<Clock::duration>(
          std::chrono::duration<double>(settle_seconds))) {
  Scan();
  accepted_ = seen_;
}

bool FileWatcher::Counts(const std::string& path, bool is_folder) const {
  if (path.empty() || list_.files.contains(path)) return true;
  return !IsHidden(path) &&
         std::any_of(list_.folders.begin(), list_.folders.end(), [&](const auto& folder) {
           // A link to a folder is announced as a file.
           return path.starts_with(folder.first) &&
                  (is_folder || HasAnyExtension(path, folder.second) || platform::IsLink(path));
         });
}

bool FileWatcher::Listen() {
  bool heard = false;
  for (const platform::Notifier::Event& event : notifier_.Take()) {
    if (!Counts(event.path, event.is_folder)) continue;
    heard = true;
    if (event.unfinished) {
      unfinished_.insert(event.path);
    } else {
      unfinished_.erase(event.path);
    }
  }
  return heard;
}

bool FileWatcher::Sweep() {
  for (std::size_t left = std::min(kSweptPerPoll, sweep_.size()); left != 0; --left) {
    const auto& [path, stamp] = sweep_[next_++ % sweep_.size()];
    if (platform::FileStamp::Of(path) != stamp) return Scan();
  }
  return false;
}

bool FileWatcher::Scan() {
  Stamps files;
  sweep_.clear();
  // A folder is watched before it is listed, so that no new file falls between the two.
  const auto enter = [&](const std::string& folder) {
    notifier_.Watch(folder);
    sweep_.emplace_back(folder, platform::FileStamp::Of(folder));
  };
  for (const std::string& path : list_.files) {
    notifier_.Watch(fs::path(path).parent_path().string());
    files[path] = platform::FileStamp::Of(path);
  }
  for (const auto& [folder, extensions] : list_.folders) {
    const std::vector<std::string_view> wanted(extensions.begin(), extensions.end());
    const auto listings = platform::ListFolders({&folder, 1}, wanted, enter);
    for (const auto& [name, path] : listings.front().files)
      files[path] = platform::FileStamp::Of(path);
    for (const std::string& link : listings.front().broken_links) files[link] = {};
  }
  sweep_.insert(sweep_.end(), files.begin(), files.end());
  return std::exchange(seen_, files) != files;
}

bool FileWatcher::LooksHalfSaved() const {
  return !unfinished_.empty() ||
         std::any_of(accepted_.begin(), accepted_.end(), [&](const auto& before) {
           const auto now = seen_.find(before.first);
           return before.second.size != 0 && (now == seen_.end() || now->second.size == 0);
         });
}

void FileWatcher::NoteChange() {
  pending_ = true;
  last_change_ = Clock::now();
  next_scan_ = last_change_ + settle_;
}

void FileWatcher::Trigger() { pending_ = true; }

bool FileWatcher::Poll() {
  if (Listen()) {
    Scan();
    NoteChange();
  } else if (!pending_ && Sweep()) {
    NoteChange();
  }
  if (!pending_ || Clock::now() < next_scan_ || !Confirm()) return false;
  if (LooksHalfSaved() && Clock::now() < last_change_ + kPatience * settle_) {
    next_scan_ = Clock::now() + settle_;
    return false;
  }
  Accept();
  return true;
}

void FileWatcher::Accept() {
  pending_ = false;
  unfinished_.clear();
  accepted_ = seen_;
}

bool FileWatcher::Confirm() {
  const bool heard = Listen();
  if (!Scan() && !heard) return true;
  NoteChange();
  return false;
}

}  // namespace warren::reload
