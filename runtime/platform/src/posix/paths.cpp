#include "warren/platform/file_system.h"

namespace warren::platform {

namespace fs = std::filesystem;

Path::Path(std::string_view text) : native_(text) {}

std::string Path::Text() const { return native_.generic_string(); }

bool IsLink(const Path& path) {
  std::error_code error;
  return fs::is_symlink(path.Native(), error);
}

bool IsSameFile(const Path& a, const Path& b) {
  std::error_code error;
  return fs::equivalent(a.Native(), b.Native(), error);
}

Path RealPath(const Path& path) {
  std::error_code error;
  return Path::FromNative(fs::canonical(path.Native(), error));
}

Path ResolvedPath(const Path& path) {
  std::error_code error;
  return Path::FromNative(fs::weakly_canonical(AbsolutePath(path).Native(), error));
}

}  // namespace warren::platform
