#include "warren/platform/file_stamp.h"

#include <sys/stat.h>

#include "warren/platform/process.h"

namespace warren::platform {
namespace {

std::int64_t Nanoseconds(const timespec& time) {
  return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

}  // namespace

FileStamp FileStamp::Of(const std::string& path) {
  struct stat info = {};
  if (stat(path.c_str(), &info) != 0) return {};
#if defined(__APPLE__)
  return {info.st_ino, info.st_size, Nanoseconds(info.st_mtimespec),
          Nanoseconds(info.st_ctimespec)};
#else
  return {info.st_ino, info.st_size, Nanoseconds(info.st_mtim), Nanoseconds(info.st_ctim)};
#endif
}

FileStamp FileStamp::OfProgram() {
  static const FileStamp kAtStart = Of(ProgramPath());
  return kAtStart;
}

// Later, another file may have taken the program's name.
[[maybe_unused]] static const FileStamp kTakenEarly = FileStamp::OfProgram();

}  // namespace warren::platform
