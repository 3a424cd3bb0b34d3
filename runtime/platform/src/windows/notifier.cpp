#include "warren/platform/notifier.h"

#include <cstddef>
#include <list>
#include <map>
#include <set>

#include "warren/platform/file_stamp.h"
#include "warren/platform/file_system.h"
#include "win32.h"

namespace warren::platform {
namespace {

/// Hears of a folder and all below it. A watch for each would keep people from renaming those
/// above.
class TreeWatch {
 public:
  explicit TreeWatch(Path real)
      : root_(std::move(real)),
        id_(FileStamp::Of(root_.Text()).inode),
        folder_(OpenExisting(root_, FILE_LIST_DIRECTORY, FILE_FLAG_OVERLAPPED)) {
    request_.hEvent = done_.get();
    Ask();
  }
  TreeWatch(const TreeWatch&) = delete;
  TreeWatch& operator=(const TreeWatch&) = delete;
  ~TreeWatch() {
    if (!asking_) return;
    // Until it has answered, the system may write to the buffer.
    CancelIoEx(folder_.get(), &request_);
    DWORD size = 0;
    GetOverlappedResult(folder_.get(), &request_, &size, TRUE);
  }

  bool IsAlive() const { return asking_; }
  /// Whether the folder has been moved or deleted, so that its path means another, or none.
  bool IsAdrift() const { return FileStamp::Of(root_.Text()).inode != id_; }
  bool Covers(const Path& real) const { return real.IsWithin(root_); }

  /// Adds the paths that were created, written, renamed or removed. False if some were lost.
  bool Take(std::set<Path>& paths) {
    bool whole = true;
    while (asking_) {
      DWORD size = 0;
      const bool answered = GetOverlappedResult(folder_.get(), &request_, &size, FALSE) != 0;
      if (!answered && GetLastError() == ERROR_IO_INCOMPLETE) return whole;
      whole = whole && answered && size != 0;
      if (answered && size != 0) Read(paths);
      asking_ = false;
      if (answered || GetLastError() == ERROR_NOTIFY_ENUM_DIR) Ask();
    }
    return false;
  }

 private:
  void Ask() {
    constexpr DWORD kWanted = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                              FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE;
    asking_ = folder_ && ReadDirectoryChangesW(folder_.get(), buffer_, sizeof buffer_, TRUE,
                                               kWanted, nullptr, &request_, nullptr) != 0;
  }

  void Read(std::set<Path>& paths) const {
    for (const std::byte* next = buffer_;;) {
      const auto& change = *reinterpret_cast<const FILE_NOTIFY_INFORMATION*>(next);
      const Path path = root_ / Narrow({change.FileName, change.FileNameLength / sizeof(wchar_t)});
      // A folder is written whenever a name in it changes, which is told by itself.
      if (change.Action != FILE_ACTION_MODIFIED || !IsFolder(path)) paths.insert(path);
      if (change.NextEntryOffset == 0) return;
      next += change.NextEntryOffset;
    }
  }

  Path root_;
  std::uint64_t id_;
  Handle folder_;
  Handle done_ = Own(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED request_ = {};
  bool asking_ = false;
  /// A network drive refuses more.
  alignas(DWORD) std::byte buffer_[63 * 1024];
};

bool IsOpenForWriting(const Path& path) {
  const Handle file =
      Own(CreateFileW(SystemName(path).c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                      nullptr, OPEN_EXISTING, 0, nullptr));
  return !file && GetLastError() == ERROR_SHARING_VIOLATION;
}

}  // namespace

struct Notifier::State {
  std::list<TreeWatch> watches;
  /// The names that each real folder is watched by.
  std::map<Path, std::set<std::string>> folders;
  /// The system does not tell when a file is closed, so these are looked at again.
  std::set<Path> unfinished;
};

Notifier::Notifier() : state_(std::make_unique<State>()) {}

Notifier::~Notifier() = default;

void Notifier::ForgetPaths() {
  state_->folders.clear();
  state_->watches.remove_if([](const TreeWatch& watch) { return watch.IsAdrift(); });
}

void Notifier::Watch(const std::string& folder) {
  auto& [watches, folders, unfinished] = *state_;
  const Path real = RealPath(folder);
  if (real.IsEmpty()) return;
  folders[real].insert(folder);
  for (const TreeWatch& watch : watches) {
    if (watch.Covers(real)) return;
  }
  if (!watches.emplace_back(real).IsAlive()) watches.pop_back();
}

std::vector<Notifier::Event> Notifier::Take() {
  std::vector<Event> events;
  std::set<Path> paths;
  for (TreeWatch& watch : state_->watches) {
    if (!watch.Take(paths)) events.emplace_back();
  }
  state_->watches.remove_if([](const TreeWatch& watch) { return !watch.IsAlive(); });
  for (const Path& path : state_->unfinished) {
    if (!IsOpenForWriting(path)) paths.insert(path);
  }
  for (const Path& path : paths) {
    state_->unfinished.erase(path);
    const auto names = state_->folders.find(path.Parent());
    if (names == state_->folders.end()) continue;
    // As after a rename that changes only the case, which leaves the old name leading to the file.
    if (SpellingOf(path) != path.Name()) {
      events.emplace_back();
      continue;
    }
    const bool unfinished = IsOpenForWriting(path);
    if (unfinished) state_->unfinished.insert(path);
    for (const std::string& folder : names->second) {
      events.push_back({(Path(folder) / path.Name()).Text(), IsFolder(path), unfinished});
    }
  }
  return events;
}

}  // namespace warren::platform
