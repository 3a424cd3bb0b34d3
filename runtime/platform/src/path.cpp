#include "warren/platform/path.h"

namespace warren::platform {

Path Path::FromNative(std::filesystem::path native) {
  Path path;
  path.native_ = std::move(native);
  return path;
}

std::vector<std::string> Path::Parts() const {
  std::vector<std::string> parts;
  for (const std::filesystem::path& part : native_) parts.push_back(FromNative(part).Text());
  return parts;
}

}  // namespace warren::platform
