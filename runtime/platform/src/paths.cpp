#include "warren/platform/paths.h"

namespace warren::platform {

namespace fs = std::filesystem;

bool Exists(const Path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

bool IsFolder(const Path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

bool IsRegularFile(const Path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool IsLink(const Path& path) {
  std::error_code error;
  return fs::is_symlink(path, error);
}

bool IsVacant(const Path& path) {
  std::error_code error;
  return fs::symlink_status(path, error).type() == fs::file_type::not_found;
}

bool IsSameFile(const Path& a, const Path& b) {
  std::error_code error;
  return fs::equivalent(a, b, error);
}

std::optional<std::uintmax_t> FileSize(const Path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  return error ? std::nullopt : std::optional(size);
}

fs::file_time_type ModifiedTime(const Path& path) {
  std::error_code error;
  return fs::last_write_time(path, error);
}

Path AbsolutePath(const Path& path) {
  std::error_code error;
  return fs::absolute(path, error);
}

Path RealPath(const Path& path) {
  std::error_code error;
  return fs::canonical(path, error);
}

Path ResolvedPath(const Path& path) {
  std::error_code error;
  return fs::weakly_canonical(AbsolutePath(path), error);
}

Path TemporaryFolder() {
  std::error_code error;
  return fs::temp_directory_path(error);
}

FolderEntries EntriesOf(const Path& folder) {
  FolderEntries entries;
  for (fs::directory_iterator each(folder, entries.error), end; !entries.error && each != end;
       each.increment(entries.error)) {
    entries.paths.push_back(each->path());
  }
  return entries;
}

void Remove(const Path& path) {
  std::error_code error;
  fs::remove(path, error);
}

void RemoveAll(const Path& path) {
  std::error_code error;
  fs::remove_all(path, error);
}

}  // namespace warren::platform
