#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "generator/run_program.h"

namespace warren::test {
namespace {

std::string ShellQuote(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

int RunProgram(std::vector<std::string> words, const std::filesystem::path& folder,
               const std::filesystem::path& out, const std::filesystem::path& err) {
  // What this build has made may be for another machine.
  const auto program = std::find_if(words.begin(), words.end(), [](const std::string& word) {
    return word != "env" && word.find('=') == std::string::npos;
  });
  if (program->starts_with(WARREN_BUILD_DIR "/")) {
    words.insert(program, std::initializer_list<std::string>{WARREN_EMULATOR});
  }
  std::string command = "cd " + ShellQuote(folder.string()) + " &&";
  for (const std::string& word : words) command += " " + ShellQuote(word);
  command += " >" + ShellQuote(out.string()) + " 2>" + ShellQuote(err.string()) + " </dev/null";
  const int status = std::system(command.c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace warren::test
