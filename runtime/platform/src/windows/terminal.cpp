#include "warren/platform/terminal.h"

#include <io.h>

#include <cstdio>

#include "warren/platform/process.h"
#include "win32.h"

namespace warren::platform {
namespace {

HANDLE HandleOf(std::FILE* stream) {
  // A program without a console has streams that lead nowhere.
  const int number = _fileno(stream);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives it as a number.
  return number < 0 ? INVALID_HANDLE_VALUE : reinterpret_cast<HANDLE>(_get_osfhandle(number));
}

/// A console takes UTF-16, whatever its code page. Anything else gets the bytes as they are.
bool Write(std::FILE* stream, std::string_view text) {
  std::fflush(stream);
  HANDLE handle = HandleOf(stream);
  if (DWORD mode = 0; GetConsoleMode(handle, &mode) == 0) return WriteAll(handle, text);
  const std::wstring wide = Widen(text);
  DWORD written = 0;
  for (std::wstring_view rest = wide; !rest.empty(); rest.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(rest.size());
    if (WriteConsoleW(handle, rest.data(), size, &written, nullptr) == 0) return false;
  }
  return true;
}

}  // namespace

bool ErrorsGoToTerminal() {
  DWORD mode = 0;
  return GetConsoleMode(HandleOf(stderr), &mode) != 0;
}

bool ErrorsTakeColour() {
  HANDLE console = HandleOf(stderr);
  DWORD mode = 0;
  return EnvironmentVariable("NO_COLOR").empty() && GetConsoleMode(console, &mode) != 0 &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool WriteOutput(std::string_view text) { return Write(stdout, text); }

void WriteErrors(std::string_view text) { Write(stderr, text); }

}  // namespace warren::platform
