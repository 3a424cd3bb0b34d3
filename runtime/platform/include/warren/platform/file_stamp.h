#pragma once

#include <cstdint>
#include <string>

namespace warren::platform {

/// What tells one version of a file from another. It is all zeros for a missing file.
struct FileStamp {
  static FileStamp Of(const std::string& path);
  /// Of the file that this process was started from, even if another has taken its name since.
  static FileStamp OfProgram();

  bool Exists() const { return inode != 0; }
  friend bool operator==(const FileStamp&, const FileStamp&) = default;

  std::uint64_t inode = 0;
  std::int64_t size = 0;
  /// In nanoseconds.
  std::int64_t modified = 0;
  std::int64_t changed = 0;
};

}  // namespace warren::platform
