#include "generator/plugin/protoc_roots.h"

#include <fstream>

#include "generator/model/strings.h"

#ifdef __linux__
#include <unistd.h>
#endif

namespace warren::generator {
namespace {

std::vector<std::string> ParentArguments() {
  std::vector<std::string> arguments;
#ifdef __linux__
  std::ifstream command_line(Cat("/proc/", getppid(), "/cmdline"));
  for (std::string word; std::getline(command_line, word, '\0');) arguments.push_back(word);
#endif
  return arguments;
}

}  // namespace

std::vector<std::string> ProtocImportRoots() {
  std::vector<std::string> roots;
  bool is_value = false;
  for (const std::string_view argument : ParentArguments()) {
    std::string_view value = is_value ? argument : std::string_view();
    is_value = argument == "-I" || argument == "--proto_path";
    for (const std::string_view flag : {"-I=", "-I", "--proto_path="}) {
      if (value.empty() && argument.starts_with(flag)) {
        value = argument.substr(flag.size());
      }
    }
    if (value.empty()) continue;
    for (const std::string_view root : Split(value, ":")) roots.emplace_back(root);
  }
  roots.emplace_back(".");
  return roots;
}

}  // namespace warren::generator
