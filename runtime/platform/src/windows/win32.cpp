#include "win32.h"

#include <algorithm>

namespace warren::platform {

std::wstring Widen(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(static_cast<std::size_t>(
      MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

std::string Narrow(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  narrow.resize(static_cast<std::size_t>(
      WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), narrow.data(),
                          static_cast<int>(narrow.size()), nullptr, nullptr)));
  return narrow;
}

std::wstring SystemName(const Path& path) {
  std::wstring full = TextFrom([&](wchar_t* text, DWORD size) {
    return GetFullPathNameW(path.Native().c_str(), size, text, nullptr);
  });
  // A folder must leave room for a name of twelve characters.
  if (full.size() < MAX_PATH - 12 || full.starts_with(LR"(\\?\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::string ErrorText(DWORD error) {
  wchar_t text[1024];
  const DWORD length = FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, error, 0, text, static_cast<DWORD>(std::size(text)), nullptr);
  const std::wstring_view words(text, length);
  return length == 0 ? "error " + std::to_string(error)
                     : Narrow(words.substr(0, words.find_last_not_of(L". ") + 1));
}

Handle OpenExisting(const Path& path, DWORD access, DWORD flags) {
  return Own(CreateFileW(SystemName(path).c_str(), access,
                         FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                         OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr));
}

std::string SpellingOf(const Path& path) {
  WIN32_FIND_DATAW found = {};
  HANDLE search = FindFirstFileW(SystemName(path).c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return path.Name();
  FindClose(search);
  return Narrow(found.cFileName);
}

bool WriteAll(HANDLE file, std::string_view bytes) {
  constexpr std::size_t kMostAtOnce = std::size_t{16} << 20U;
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), kMostAtOnce));
    if (WriteFile(file, bytes.data(), size, &written, nullptr) == 0) return false;
  }
  return true;
}

}  // namespace warren::platform
