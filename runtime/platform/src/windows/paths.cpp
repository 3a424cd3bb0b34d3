// MinGW's standard library knows no links, so these ask the system.

#include <algorithm>

#include "warren/platform/file_system.h"
#include "win32.h"

namespace warren::platform {

namespace {

Path Respelt(const Path& path) {
  if (path.Parent() == path) return path;
  return path.Name().empty() ? Respelt(path.Parent()) : Respelt(path.Parent()) / SpellingOf(path);
}

}  // namespace

Path::Path(std::string_view text) : native_(Widen(text)) {}

std::string Path::Text() const {
  std::string text = Narrow(native_.native());
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

bool IsLink(const Path& path) {
  const Handle file = OpenExisting(path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
  FILE_ATTRIBUTE_TAG_INFO info = {};
  // The files of a cloud folder are reparse points too, but stand for no other name.
  return file &&
         GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &info, sizeof info) &&
         (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(info.ReparseTag) != 0;
}

bool IsSameFile(const Path& a, const Path& b) {
  const Path real = RealPath(a);
  return !real.IsEmpty() && real == RealPath(b);
}

Path RealPath(const Path& path) {
  const Handle file = OpenExisting(path);
  if (!file) return {};
  const std::wstring real = TextFrom([&](wchar_t* text, DWORD size) {
    return GetFinalPathNameByHandleW(file.get(), text, size, VOLUME_NAME_DOS);
  });
  constexpr std::wstring_view kPrefix = LR"(\\?\)";
  // A mapped drive keeps its letter, and some RAM disks give no answer.
  const bool local = real.starts_with(kPrefix) && !real.starts_with(LR"(\\?\UNC\)");
  return Respelt(local ? Path::FromNative(real.substr(kPrefix.size()))
                       : AbsolutePath(path).Normal());
}

Path ResolvedPath(const Path& path) {
  const Path whole = AbsolutePath(path).Normal();
  if (Path real = RealPath(whole); !real.IsEmpty()) return real;
  return whole.Parent() == whole ? whole : ResolvedPath(whole.Parent()) / whole.Name();
}

}  // namespace warren::platform
