#include "warren/platform/files.h"

#include <fstream>

#include "warren/platform/file_system.h"

namespace warren::platform {

Result<std::string> ReadText(const std::string& path, std::size_t max_size) {
  Result<std::string> bytes = ReadFile(path, max_size);
  if (!bytes) return bytes;
  std::string text;
  for (std::size_t i = 0; i < bytes->size(); ++i) {
    if (bytes->compare(i, 2, "\r\n") != 0) text += (*bytes)[i];
  }
  return text;
}

std::string ReadFileStart(const std::string& path, std::size_t size) {
  if (!IsRegularFile(path)) return {};
  std::string bytes(size, '\0');
  std::ifstream stream(Path(path).Native(), std::ios::binary);
  stream.read(bytes.data(), static_cast<std::streamsize>(size));
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

}  // namespace warren::platform
