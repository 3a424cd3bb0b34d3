#include "warren/platform/process.h"

#include "win32.h"

// They need windows.h first.
#include <shellapi.h>
#include <winternl.h>

#include <array>
#include <bit>

#include "warren/text.h"

namespace warren::platform {
namespace {

std::vector<std::string> WordsOf(const wchar_t* command_line) {
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(command_line, &count);
  std::vector<std::string> words;
  for (int i = 0; i < count; ++i) words.push_back(Narrow(wide[i]));
  LocalFree(wide);
  return words;
}

PROCESS_BASIC_INFORMATION BasicsOf(HANDLE process) {
  PROCESS_BASIC_INFORMATION basics = {};
  NtQueryInformationProcess(process, ProcessBasicInformation, &basics, sizeof basics, nullptr);
  return basics;
}

Handle ParentOf(HANDLE process) {
  // The parent's id is the last member, which not every version of the header names.
  const auto members = std::bit_cast<std::array<ULONG_PTR, 6>>(BasicsOf(process));
  return Own(OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE,
                         static_cast<DWORD>(members.back())));
}

std::vector<std::string> ArgumentsOf(HANDLE process) {
  const auto read = [&](const void* from, void* to, std::size_t size) {
    return ReadProcessMemory(process, from, to, size, nullptr) != 0;
  };
  PEB block = {};
  RTL_USER_PROCESS_PARAMETERS parameters = {};
  if (!read(BasicsOf(process).PebBaseAddress, &block, sizeof block) ||
      !read(block.ProcessParameters, &parameters, sizeof parameters)) {
    return {};
  }
  const UNICODE_STRING& theirs = parameters.CommandLine;
  std::wstring line(theirs.Length / sizeof(wchar_t), L'\0');
  if (!read(theirs.Buffer, line.data(), line.size() * sizeof(wchar_t))) return {};
  return WordsOf(line.c_str());
}

/// This process's variables, each followed by a zero.
std::wstring Environment() {
  wchar_t* block = GetEnvironmentStringsW();
  const wchar_t* end = block;
  while (*end != 0) end += std::wstring_view(end).size() + 1;
  std::wstring variables(block, static_cast<std::size_t>(end - block));
  FreeEnvironmentStringsW(block);
  return variables;
}

}  // namespace

// Those of `main` have lost whatever the local code page lacks.
std::vector<std::string> Arguments(int /*argc*/, char** /*argv*/) {
  std::vector<std::string> words = WordsOf(GetCommandLineW());
  if (!words.empty()) words.erase(words.begin());
  return words;
}

std::string EnvironmentVariable(const char* name) {
  return Narrow(TextFrom([&](wchar_t* text, DWORD size) {
    return GetEnvironmentVariableW(Widen(name).c_str(), text, size);
  }));
}

std::string ProgramPath() {
  const auto name = [](wchar_t* text, DWORD size) {
    return GetModuleFileNameW(nullptr, text, size);
  };
  return Path::FromNative(TextFrom(name)).Text();
}

std::vector<std::string> ParentArguments() {
  const Handle parent = ParentOf(GetCurrentProcess());
  if (!parent) return {};
  std::vector<std::string> words = ArgumentsOf(parent.get());
  // A program may leave the search of PATH to the shell.
  if (words.empty() || !EqualIgnoringCase(Path(words[0]).Stem(), "cmd")) return words;
  const Handle grandparent = ParentOf(parent.get());
  return grandparent ? ArgumentsOf(grandparent.get()) : std::vector<std::string>();
}

bool RunCommand(const std::string& command, std::span<const std::string> arguments,
                const std::string& log) {
  // No quoting hides a percent sign from the shell, but it expands a variable only once.
  std::wstring line = L"cmd.exe /d /v:off /s /c \"" + Widen(command);
  std::wstring environment;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::wstring name = L"WARREN_ARGUMENT_" + std::to_wstring(i);
    // The shell's own commands take a slash for the start of an option.
    std::filesystem::path path = Path(arguments[i]).Native();
    environment += name + L'=' + path.make_preferred().native() + L'\0';
    line += L" \"%" + name + L"%\"";
  }
  line += L'"';
  environment += Environment();

  SECURITY_ATTRIBUTES inherited = {sizeof inherited, nullptr, TRUE};
  const auto open = [&](const std::wstring& name, DWORD access, DWORD disposition) {
    return Own(CreateFileW(name.c_str(), access,
                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                           disposition, 0, nullptr));
  };
  // Nobody sees a question that it asks, so it must not wait for an answer.
  const Handle input = open(L"NUL", GENERIC_READ, OPEN_EXISTING);
  const Handle output = open(SystemName(log), GENERIC_WRITE, CREATE_ALWAYS);
  STARTUPINFOW start = {};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = input.get();
  start.hStdOutput = start.hStdError = output.get();
  // By its full path, or one in the current folder would be taken.
  const std::wstring shell = TextFrom(GetSystemDirectoryW) + L"\\cmd.exe";
  PROCESS_INFORMATION started = {};
  if (!output || CreateProcessW(shell.c_str(), line.data(), nullptr, nullptr, TRUE,
                                CREATE_UNICODE_ENVIRONMENT | CREATE_NO_WINDOW, environment.data(),
                                nullptr, &start, &started) == 0) {
    return false;
  }
  const Handle process(started.hProcess);
  CloseHandle(started.hThread);
  WaitForSingleObject(process.get(), INFINITE);
  DWORD status = 1;
  return GetExitCodeProcess(process.get(), &status) != 0 && status == 0;
}

}  // namespace warren::platform
