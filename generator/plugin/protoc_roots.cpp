#include "generator/plugin/protoc_roots.h"

#include "generator/model/strings.h"
#include "warren/platform/process.h"

namespace warren::generator {

std::vector<std::string> ProtocImportRoots() {
  std::vector<std::string> roots;
  bool is_value = false;
  for (const std::string_view argument : platform::ParentArguments()) {
    std::string_view value = is_value ? argument : std::string_view();
    is_value = argument == "-I" || argument == "--proto_path";
    for (const std::string_view flag : {"-I=", "-I", "--proto_path="}) {
      if (value.empty() && argument.starts_with(flag)) {
        value = argument.substr(flag.size());
      }
    }
    if (value.empty()) continue;
    for (const std::string_view root : Split(value, {&platform::kFolderListSeparator, 1}))
      roots.emplace_back(root);
  }
  roots.emplace_back(".");
  return roots;
}

}  // namespace warren::generator
