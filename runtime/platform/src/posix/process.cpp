#include "warren/platform/process.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#if defined(__APPLE__)
#include <mach-o/dyld.h>
#include <sys/sysctl.h>

#include <climits>
#include <cstring>
#include <sstream>

#include "warren/platform/file_system.h"
#endif

namespace warren::platform {
namespace {

std::string ShellQuote(const std::string& word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::vector<std::string> ReadWords(std::istream& in) {
  std::vector<std::string> words;
  for (std::string word; std::getline(in, word, '\0');) words.push_back(word);
  return words;
}

}  // namespace

std::vector<std::string> Arguments(int argc, char** argv) {
  return {argv + std::min(argc, 1), argv + argc};
}

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

#if defined(__APPLE__)

std::string ProgramPath() {
  char path[PATH_MAX] = {};
  std::uint32_t size = sizeof path;
  return _NSGetExecutablePath(path, &size) == 0 ? RealPath(path).Text() : std::string();
}

std::vector<std::string> ParentArguments() {
  int question[] = {CTL_KERN, KERN_PROCARGS2, getppid()};
  std::string answer(ARG_MAX, '\0');
  std::size_t size = answer.size();
  int count = 0;
  if (sysctl(question, 3, answer.data(), &size, nullptr, 0) != 0 || size < sizeof count) return {};
  // The count is followed by the program's path, some zeros, the arguments and the environment.
  std::memcpy(&count, answer.data(), sizeof count);
  const std::size_t first = answer.find_first_not_of('\0', answer.find('\0', sizeof count));
  std::istringstream rest(answer.substr(std::min(first, size)));
  std::vector<std::string> words = ReadWords(rest);
  words.resize(static_cast<std::size_t>(count));
  return words;
}

#else

// Where there is no such folder, as in a browser, both are empty.
std::string ProgramPath() {
  std::error_code error;
  return std::filesystem::read_symlink("/proc/self/exe", error).string();
}

std::vector<std::string> ParentArguments() {
  std::ifstream command_line("/proc/" + std::to_string(getppid()) + "/cmdline");
  return ReadWords(command_line);
}

#endif

bool RunCommand(const std::string& command, std::span<const std::string> arguments,
                const std::string& log) {
  std::string line = "( " + command;
  for (const std::string& argument : arguments) line += ' ' + ShellQuote(argument);
  // Nobody sees a question that it asks, so it must not wait for an answer.
  line += " ) </dev/null >" + ShellQuote(log) + " 2>&1";
  return std::system(line.c_str()) == 0;
}

}  // namespace warren::platform
