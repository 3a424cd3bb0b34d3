#include "warren/platform/file_stamp.h"

#include <algorithm>

#include "warren/platform/process.h"
#include "win32.h"

namespace warren::platform {
namespace {

/// Since 1970. The system counts tenths of a microsecond since 1601, which would not fit.
std::int64_t Nanoseconds(LARGE_INTEGER time) {
  constexpr std::int64_t kEpoch = 116'444'736'000'000'000;
  return std::clamp<std::int64_t>(time.QuadPart - kEpoch, 0, INT64_MAX / 100) * 100;
}

std::uint64_t Joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32U | low; }

}  // namespace

FileStamp FileStamp::Of(const std::string& path) {
  const Handle file = OpenExisting(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION info = {};
  FILE_BASIC_INFO times = {};
  if (!file || GetFileInformationByHandle(file.get(), &info) == 0 ||
      GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times) == 0) {
    return {};
  }
  // Some network drives number every file 0.
  return {std::max<std::uint64_t>(1, Joined(info.nFileIndexHigh, info.nFileIndexLow)),
          static_cast<std::int64_t>(Joined(info.nFileSizeHigh, info.nFileSizeLow)),
          Nanoseconds(times.LastWriteTime), Nanoseconds(times.ChangeTime)};
}

// The file of a running program cannot be replaced.
FileStamp FileStamp::OfProgram() { return Of(ProgramPath()); }

}  // namespace warren::platform
