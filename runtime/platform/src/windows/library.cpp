#include "warren/platform/library.h"

#include "../missing_symbol.h"
#include "portable_executable.h"
#include "warren/platform/files.h"
#include "win32.h"

namespace warren::platform {
namespace {

/// The EXE or DLL that Warren is linked into.
struct Program {
  Program() {
    HMODULE self = nullptr;
    GetModuleHandleExW(
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
        reinterpret_cast<const wchar_t*>(&kOnWindows), &self);
    base = reinterpret_cast<std::uintptr_t>(self);
    const auto name = [&](wchar_t* text, DWORD size) {
      return GetModuleFileNameW(self, text, size);
    };
    if (const auto file = ReadFile(Narrow(TextFrom(name)), SIZE_MAX)) symbols = ReadSymbols(*file);
  }

  std::uintptr_t base = 0;
  SymbolPlaces symbols;
};

}  // namespace

LoadedSymbol LoadSymbol(const std::string& path, const char* name) {
  static const Program kProgram;
  if (kProgram.symbols.empty()) return {nullptr, "the program has been stripped of its symbols"};
  Result<std::string> file = ReadFile(path, SIZE_MAX);
  if (!file) return {nullptr, file.Diagnostics().front().message};
  const std::string missing = BindToProgram(*file, kProgram.symbols, kProgram.base);
  if (!missing.empty()) return {nullptr, LacksSymbol(missing)};
  if (const Status stored = StoreFile(path, *file); !stored) {
    return {nullptr, stored.Diagnostics().front().message};
  }

  // Or the system would wait for someone to close a message box.
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  const HMODULE library = LoadLibraryW(SystemName(path).c_str());
  const FARPROC address = library != nullptr ? GetProcAddress(library, name) : nullptr;
  const DWORD error = GetLastError();
  SetThreadErrorMode(mode, nullptr);
  if (address == nullptr) return {nullptr, path + ": " + ErrorText(error)};
  return {reinterpret_cast<void*>(address)};
}

}  // namespace warren::platform
