#include <windows.h>

#include "generator/run_program.h"
#include "platform/host.h"
#include "warren/platform/path.h"

namespace warren::test {
namespace {

/// As `CommandLineToArgvW` undoes it.
std::wstring Quoted(const std::string& word) {
  std::wstring quoted = L"\"";
  std::size_t slashes = 0;
  const platform::Path wide = word;
  for (const wchar_t c : wide.Native().native()) {
    if (c == L'"') quoted.append(slashes + 1, L'\\');
    slashes = c == L'\\' ? slashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(slashes, L'\\') + L"\" ";
}

}  // namespace

int RunProgram(std::vector<std::string> words, const std::filesystem::path& folder,
               const std::filesystem::path& out, const std::filesystem::path& err) {
  if (words[0].find(".exe") == std::string::npos) SkipTest("it needs " + words[0] + " for Windows");
  std::wstring line;
  for (const std::string& word : words) line += Quoted(word);
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, nullptr, TRUE};
  const auto create = [&](const std::filesystem::path& path) {
    return CreateFileW(path.c_str(), GENERIC_WRITE,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                       CREATE_ALWAYS, 0, nullptr);
  };
  STARTUPINFOW start = {};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdOutput = create(out);
  start.hStdError = create(err);
  PROCESS_INFORMATION started = {};
  auto status = static_cast<DWORD>(-1);
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, folder.c_str(),
                     &start, &started) != 0) {
    WaitForSingleObject(started.hProcess, INFINITE);
    GetExitCodeProcess(started.hProcess, &status);
    CloseHandle(started.hProcess);
    CloseHandle(started.hThread);
  }
  CloseHandle(start.hStdOutput);
  CloseHandle(start.hStdError);
  return static_cast<int>(status);
}

}  // namespace warren::test
