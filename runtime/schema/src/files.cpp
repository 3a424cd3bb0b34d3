#include "warren/detail/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "warren/detail/errors.h"

namespace warren::detail {
namespace {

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

Diagnostic CannotRead(const std::string& path, const std::string& reason) {
  return At({path}, Error("W0340", "cannot read the file: ", reason));
}

Diagnostic CannotWrite(const std::string& path, const std::string& reason) {
  return At({path}, Error("W0342", "cannot write the file: ", reason));
}

Diagnostic TooLarge(const std::string& path, std::size_t max_size) {
  return At({path}, Error("W0341", "the file is larger than the limit of ", max_size,
                          " bytes; split it or raise the limit"));
}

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

}  // namespace

Result<std::string> ReadFile(const std::string& path, std::size_t max_size) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat info = {};
  if (file.Number() < 0 || fstat(file.Number(), &info) != 0) return CannotRead(path, LastError());
  if (!S_ISREG(info.st_mode)) return CannotRead(path, "it is not a regular file");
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

Status ReplaceFile(const std::string& path, std::string_view bytes, bool durable) {
  std::filesystem::path folder = std::filesystem::path(path).parent_path();
  if (folder.empty()) folder = ".";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return CannotWrite(path, error.message());

  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  // Renaming over a device such as /dev/null would destroy it.
  if (exists && !S_ISREG(old.st_mode)) return CannotWrite(path, "it is not a regular file");

  std::string temporary;
  Descriptor file(CreateTemporary(path, temporary));
  if (file.Number() < 0) return CannotWrite(path, LastError());
  // Some file systems have no permissions, so this is allowed to fail.
  if (exists) fchmod(file.Number(), old.st_mode & 0777U);
  if (!WriteAll(file.Number(), bytes) || (durable && fsync(file.Number()) != 0) || !file.Close() ||
      std::rename(temporary.c_str(), path.c_str()) != 0) {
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

}  // namespace warren::detail
