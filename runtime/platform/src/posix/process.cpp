#include "warren/platform/process.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace warren::platform {
namespace {

std::string ShellQuote(const std::string& word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::vector<std::string> ReadWords(std::istream& in, char terminator) {
  std::vector<std::string> words;
  for (std::string word; std::getline(in, word, terminator);) words.push_back(word);
  return words;
}

}  // namespace

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> ProgramFolders() {
  std::istringstream folders(EnvironmentVariable("PATH") + ':');
  return ReadWords(folders, ':');
}

std::string ProgramPath() {
  std::error_code error;
  return std::filesystem::read_symlink("/proc/self/exe", error).string();
}

std::vector<std::string> ParentArguments() {
  std::ifstream command_line("/proc/" + std::to_string(getppid()) + "/cmdline");
  return ReadWords(command_line, '\0');
}

bool RunCommand(const std::string& command, std::span<const std::string> arguments,
                const std::string& log) {
  std::string line = "( " + command;
  for (const std::string& argument : arguments) line += ' ' + ShellQuote(argument);
  // Nobody sees a question that it asks, so it must not wait for an answer.
  line += " ) </dev/null >" + ShellQuote(log) + " 2>&1";
  return std::system(line.c_str()) == 0;
}

}  // namespace warren::platform
