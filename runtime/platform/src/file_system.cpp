#include "warren/platform/file_system.h"

namespace warren::platform {

namespace fs = std::filesystem;

bool Exists(const Path& path) {
  std::error_code error;
  return fs::exists(path.Native(), error);
}

bool IsFolder(const Path& path) {
  std::error_code error;
  return fs::is_directory(path.Native(), error);
}

bool IsRegularFile(const Path& path) {
  std::error_code error;
  return fs::is_regular_file(path.Native(), error);
}

bool IsVacant(const Path& path) {
  std::error_code error;
  return fs::symlink_status(path.Native(), error).type() == fs::file_type::not_found;
}

std::optional<std::uintmax_t> FileSize(const Path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path.Native(), error);
  return error ? std::nullopt : std::optional(size);
}

Path AbsolutePath(const Path& path) {
  std::error_code error;
  return Path::FromNative(fs::absolute(path.Native(), error));
}

Path TemporaryFolder() {
  std::error_code error;
  return Path::FromNative(fs::temp_directory_path(error));
}

FolderEntries EntriesOf(const Path& folder) {
  FolderEntries entries;
  for (fs::directory_iterator each(folder.Native(), entries.error), end;
       !entries.error && each != end; each.increment(entries.error)) {
    entries.paths.push_back(Path::FromNative(each->path()));
  }
  return entries;
}

void Remove(const Path& path) {
  std::error_code error;
  fs::remove(path.Native(), error);
}

void RemoveAll(const Path& path) {
  std::error_code error;
  fs::remove_all(path.Native(), error);
}

}  // namespace warren::platform
