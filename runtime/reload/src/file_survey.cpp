#include "file_survey.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "warren/platform/file_system.h"
#include "warren/platform/folders.h"

namespace warren::reload {
namespace {

using platform::Path;

using platform::FileStamp;

constexpr std::size_t kSweptPerPoll = 8;

/// The template compiler passes over these, which editors and file managers leave.
bool IsHidden(const Path& path) { return path.Name().starts_with('.'); }

bool IsBelow(const std::string& path, const std::string& folder) {
  return path.size() > folder.size() && path.starts_with(folder) &&
         (folder.ends_with('/') || path[folder.size()] == '/');
}

bool HasAnyExtension(const std::string& path, const std::set<std::string>& extensions) {
  return std::any_of(extensions.begin(), extensions.end(),
                     [&](const std::string& each) { return platform::HasExtension(path, each); });
}

}  // namespace

FileSurvey::FileSurvey(WatchList list) : list_(std::move(list)) {
  Scan();
  TakeChanges();
}

FileSurvey::Kind FileSurvey::KindOfFile(const std::string& path) const {
  if (list_.files.contains(path)) return Kind::kFile;
  Kind kind = Kind::kIgnored;
  for (const auto& [folder, extensions] : list_.folders) {
    if (!IsBelow(path, folder)) continue;
    if (HasAnyExtension(path, extensions)) return Kind::kFile;
    if (list_.noted_folders.contains(folder)) kind = Kind::kNoted;
  }
  return kind;
}

bool FileSurvey::IsLikeFolder(const std::string& path) const {
  const auto known = seen_.find(path);
  return (known != seen_.end() && known->second.is_folder) || idle_links_.contains(path) ||
         platform::IsFolder(path) || (platform::IsLink(path) && !platform::Exists(path));
}

void FileSurvey::Note(const std::string& path) {
  const bool existed = changed_noted_.try_emplace(path, noted_.contains(path)).first->second;
  if (const FileStamp stamp = FileStamp::Of(path); stamp.Exists()) {
    noted_[path] = stamp;
    return;
  }
  noted_.erase(path);
  // Temporary files would pile up.
  if (!existed) changed_noted_.erase(path);
}

void FileSurvey::Look(const std::string& path) {
  FileStamp& stamp = seen_[path].stamp;
  changed_.try_emplace(path, stamp.size);
  stamp = FileStamp::Of(path);
  if (!stamp.Exists() && !list_.files.contains(path) && !idle_links_.contains(path))
    seen_.erase(path);
}

bool FileSurvey::Listen() {
  std::map<std::string, platform::Notifier::Event> latest;
  for (const platform::Notifier::Event& event : notifier_.Take()) latest[event.path] = event;
  bool heard = false;
  bool scan = false;
  for (const auto& [path, event] : latest) {
    const bool in_folder =
        !IsHidden(path) &&
        std::any_of(list_.folders.begin(), list_.folders.end(),
                    [&, &own = path](auto& each) { return IsBelow(own, each.first); });
    missed_any_ = missed_any_ || path.empty();
    if (path.empty() || (in_folder && (event.is_folder || IsLikeFolder(path)))) {
      scan = true;
      unfinished_.erase(path);
      continue;
    }
    const Kind kind = in_folder || list_.files.contains(path) ? KindOfFile(path) : Kind::kIgnored;
    if (kind == Kind::kNoted) Note(path);
    if (kind != Kind::kFile) continue;
    heard = true;
    Look(path);
    if (event.unfinished) {
      unfinished_.insert(path);
    } else {
      unfinished_.erase(path);
    }
  }
  if (scan) {
    // Even if it has gone again, a compilation may have met it.
    folders_changed_ = true;
    Scan();
  }
  return heard || scan;
}

bool FileSurvey::IsFamiliar(const std::string& folder) {
  const auto link = idle_links_.lower_bound((Path(folder) / "").Text());
  if (!failures_.empty() || (link != idle_links_.end() && IsBelow(*link, folder))) return false;
  const platform::FolderEntries entries = platform::EntriesOf(folder);
  for (const Path& entry : entries.paths) {
    const std::string path = entry.Text();
    if (seen_.contains(path) || noted_.contains(path) || IsHidden(entry)) continue;
    const Kind kind = KindOfFile(path);
    if (kind == Kind::kFile || IsLikeFolder(path)) return false;
    if (kind == Kind::kNoted) Note(path);
  }
  return !entries.error;
}

bool FileSurvey::Miss() {
  const bool found = Scan();
  missed_any_ = missed_any_ || found;
  return found;
}

bool FileSurvey::Sweep() {
  auto next = seen_.upper_bound(last_swept_);
  for (std::size_t left = std::min(kSweptPerPoll, seen_.size()); left != 0; --left, ++next) {
    if (next == seen_.end()) next = seen_.begin();
    auto& [path, entry] = *next;
    last_swept_ = path;
    const FileStamp now = FileStamp::Of(path);
    if (now == entry.stamp) continue;
    // Each save by renaming changes a folder's stamp.
    if (!entry.is_folder || now.inode != entry.stamp.inode || !IsFamiliar(path)) return Miss();
    entry.stamp = now;
  }
  return false;
}

bool FileSurvey::Differs(const std::string& path) const {
  const auto known = seen_.find(path);
  if (known == seen_.end()) return changed_.contains(path) && FileStamp::Of(path).Exists();
  const auto& [stamp, is_folder] = known->second;
  const FileStamp now = FileStamp::Of(path);
  return is_folder ? now.inode != stamp.inode : now != stamp;
}

bool FileSurvey::Check(const std::set<std::string>& paths) {
  const auto differs = [&](const std::string& path) { return Differs(path); };
  const auto key_differs = [&](const auto& each) { return Differs(each.first); };
  return (std::any_of(paths.begin(), paths.end(), differs) ||
          std::any_of(changed_.begin(), changed_.end(), key_differs) ||
          std::any_of(list_.files.begin(), list_.files.end(), differs) ||
          std::any_of(list_.folders.begin(), list_.folders.end(), key_differs)) &&
         Miss();
}

bool FileSurvey::Scan() {
  const Entries before = std::exchange(seen_, {});
  const std::set<std::string> idle_links = std::exchange(idle_links_, {});
  const std::string failures = std::exchange(failures_, {});
  std::set<std::string> noted;
  notifier_.ForgetPaths();
  // A folder is watched before it is listed, so that no new file falls between the two.
  const auto enter = [&](const std::string& folder) {
    notifier_.Watch(folder);
    seen_[folder] = {FileStamp::Of(folder), true};
  };
  for (const std::string& path : list_.files) {
    notifier_.Watch(Path(path).Parent().Text());
    seen_[path] = {FileStamp::Of(path)};
  }
  for (const auto& [folder, extensions] : list_.folders) {
    const auto listings = platform::ListFolders({&folder, 1}, {}, enter);
    const platform::FolderListing& listing = listings.front();
    for (const auto& [name, path] : listing.files) {
      const Kind kind = KindOfFile(path);
      if (kind == Kind::kFile) seen_[path] = {FileStamp::Of(path)};
      if (kind == Kind::kNoted) noted.insert(path);
    }
    for (const std::string& link : listing.broken_links) seen_[link] = {};
    idle_links_.insert(listing.broken_links.begin(), listing.broken_links.end());
    for (const auto& [name, path] : listing.aliases) idle_links_.insert(path);
    failures_ += listing.failure;
  }
  for (const auto& [path, stamp] : noted_) noted.insert(path);
  for (const std::string& path : noted) {
    const auto known = noted_.find(path);
    if (known == noted_.end() || known->second != FileStamp::Of(path)) Note(path);
  }
  const bool reshaped = idle_links != idle_links_ || failures != failures_;
  folders_changed_ = folders_changed_ || reshaped;
  return Compare(before) || reshaped;
}

bool FileSurvey::Compare(const Entries& before) {
  bool any = false;
  const auto compare = [&](const std::string& path, const Entry& old, const Entry& now) {
    const bool folder =
        old.is_folder != now.is_folder || (now.is_folder && old.stamp.inode != now.stamp.inode);
    const bool file = !(old.is_folder && now.is_folder) && old.stamp != now.stamp;
    if (file) changed_.try_emplace(path, old.is_folder ? 0 : old.stamp.size);
    folders_changed_ = folders_changed_ || folder;
    any = any || folder || file;
  };
  for (const auto& [path, now] : seen_) {
    const auto old = before.find(path);
    compare(path, old != before.end() ? old->second : Entry(), now);
  }
  for (const auto& [path, old] : before) {
    if (!seen_.contains(path)) compare(path, old, {});
  }
  return any;
}

bool FileSurvey::LooksHalfSaved() const {
  return !unfinished_.empty() ||
         std::any_of(changed_.begin(), changed_.end(), [&](const auto& before) {
           const auto now = seen_.find(before.first);
           return before.second != 0 && (now == seen_.end() || now->second.stamp.size == 0);
         });
}

std::set<std::string> FileSurvey::TakeChanges() {
  std::set<std::string> paths;
  for (const auto& [path, size] : std::exchange(changed_, {})) paths.insert(path);
  for (const auto& [path, existed] : std::exchange(changed_noted_, {})) paths.insert(path);
  if (std::exchange(folders_changed_, false)) {
    for (const auto& [folder, extensions] : list_.folders) paths.insert(folder);
  }
  unfinished_.clear();
  return paths;
}

}  // namespace warren::reload
