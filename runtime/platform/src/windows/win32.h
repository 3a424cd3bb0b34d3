#pragma once

#if !defined(NOMINMAX)
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "warren/platform/path.h"

// What the sources of this folder share.
namespace warren::platform {

/// Between UTF-8 and UTF-16. What is neither becomes U+FFFD.
std::wstring Widen(std::string_view text);
std::string Narrow(std::wstring_view text);

/// The name by which the system takes a file, however long its path is.
std::wstring SystemName(const Path& path);

/// The system's words for an error, as a clause.
std::string ErrorText(DWORD error = GetLastError());

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
/// Null when the call that made it failed.
using Handle = std::unique_ptr<void, HandleCloser>;

inline Handle Own(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// Opens a file or folder that exists, and lets others do with it what they like meanwhile.
Handle OpenExisting(const Path& path, DWORD access = 0, DWORD flags = 0);

/// The last name of the path as its folder has it, which may be longer or in another letter case.
std::string SpellingOf(const Path& path);

bool WriteAll(HANDLE file, std::string_view bytes);

/// The text from a function that takes a buffer and its size, and gives the length of what it
/// wrote, or at least that size if it needs more room.
template <class Fill>
std::wstring TextFrom(const Fill& fill) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size())) {
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return text.substr(0, length);
  }
}

}  // namespace warren::platform
