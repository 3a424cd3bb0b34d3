#include "warren/platform/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <tuple>

#include "../file_faults.h"

#ifdef __EMSCRIPTEN__
#include <emscripten.h>

// clang-format off
EM_JS_DEPS(warren_files, "$FS,$MEMFS,$UTF8ToString");
EM_JS(int, WarrenIsInMemory, (const char* folder), {
  return FS.lookupPath(UTF8ToString(folder), {follow: true}).node.mount?.type === MEMFS;
});
// clang-format on
#endif

namespace warren::platform {
namespace {

namespace fs = std::filesystem;

/// As many as Linux follows in one path.
constexpr int kMaxLinks = 40;

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int Number() const { return number_; }
  bool Close() { return close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

std::string LastError() { return std::generic_category().message(errno); }

bool WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

// Opens a new file beside `path` that no other thread or process is writing.
int CreateTemporary(const std::string& path, std::string& name) {
  for (int attempt = 0;; ++attempt) {
    name = path + ".tmp" + std::to_string(getpid()) + '-' + std::to_string(attempt);
    const int file = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0 || errno != EEXIST) return file;
  }
}

/// Where `path` leads. Unlike `weakly_canonical`, this follows a link to a file that is not there.
fs::path FollowLinks(const fs::path& path, int& links_left) {
  fs::path reached;
  for (const fs::path& part : path) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(reached / part, not_a_link);
    reached =
        not_a_link || --links_left < 0 ? reached / part : FollowLinks(reached / target, links_left);
  }
  return reached;
}

}  // namespace

Result<std::string> ReadFile(const std::string& path, std::size_t max_size) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat info = {};
  if (file.Number() < 0 || fstat(file.Number(), &info) != 0) return CannotRead(path, LastError());
  if (!S_ISREG(info.st_mode)) return CannotRead(path, kNotRegular);
  if (static_cast<std::uintmax_t>(info.st_size) > max_size) return TooLarge(path, max_size);

  // The spare byte notices a file that has grown.
  std::string bytes(static_cast<std::size_t>(info.st_size) + 1, '\0');
  std::size_t size = 0;
  for (;;) {
    const ssize_t count = read(file.Number(), &bytes[size], bytes.size() - size);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return CannotRead(path, LastError());
    if (count > 0) size += static_cast<std::size_t>(count);
    if (size > max_size) return TooLarge(path, max_size);
    if (size == bytes.size()) bytes.resize(2 * size);
  }
  bytes.resize(size);
  return bytes;
}

Status StoreFile(const std::string& path, std::string_view bytes, bool durable) {
  if (path.ends_with('/')) return CannotWrite(path, kNotRegular);
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  // This includes a circle of links, and a link that the system forbids us to follow.
  if (!exists && errno != ENOENT) return CannotWrite(path, LastError());
  // Renaming over a device such as /dev/null would destroy it.
  if (exists && !S_ISREG(old.st_mode)) return CannotWrite(path, kNotRegular);
  // Renaming asks only for the folder's permission, and root passes every check of access.
  if (exists && (old.st_mode & S_IWUSR) == 0) return CannotWrite(path, kReadOnly);
  if (exists && faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) {
    return CannotWrite(path, LastError());
  }

  int links_left = kMaxLinks;
  const std::string target = FollowLinks(path, links_left).string();
  fs::path folder = fs::path(target).parent_path();
  if (folder.empty()) folder = ".";
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return CannotWrite(path, error.message());
#ifdef __EMSCRIPTEN__
  if (durable && WarrenIsInMemory(folder.c_str()) != 0) {
    return CannotWrite(path,
                       "its folder is only in memory, and would be lost with the page; mount "
                       "lasting storage there, or use SaveToMemory");
  }
#endif

  std::string temporary;
  Descriptor file(CreateTemporary(target, temporary));
  if (file.Number() < 0) return CannotWrite(path, LastError());
  if (exists) {
    // These may fail: only root can give a file away, and some file systems have no permissions.
    std::ignore = fchown(file.Number(), static_cast<uid_t>(-1), old.st_gid);
    std::ignore = fchown(file.Number(), old.st_uid, static_cast<gid_t>(-1));
    fchmod(file.Number(), old.st_mode & 0777U);
  }
  if (!WriteAll(file.Number(), bytes) || (durable && fsync(file.Number()) != 0) || !file.Close() ||
      std::rename(temporary.c_str(), target.c_str()) != 0) {
    const std::string reason = LastError();
    unlink(temporary.c_str());
    return CannotWrite(path, reason);
  }
  if (durable) {
    const Descriptor entry(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    if (entry.Number() < 0 || fsync(entry.Number()) != 0) return CannotWrite(path, LastError());
  }
  return {};
}

std::optional<std::string> CreateUniqueFile(const std::string& stem) {
  std::string path = stem + "XXXXXX";
  const Descriptor file(mkstemp(path.data()));
  if (file.Number() < 0) return std::nullopt;
  return path;
}

std::optional<std::string> CreateUniqueFolder(const std::string& stem) {
  std::string path = stem + "XXXXXX";
  if (mkdtemp(path.data()) == nullptr) return std::nullopt;
  return path;
}

bool HasTrustedOwner(const std::string& path) {
  struct stat info = {};
  return lstat(path.c_str(), &info) == 0 && (info.st_uid == geteuid() || info.st_uid == 0);
}

}  // namespace warren::platform
