#include "warren/platform/process.h"

#include "warren/detail/words.h"

namespace warren::platform {

std::vector<std::string> ProgramFolders() {
  const std::string list = EnvironmentVariable("PATH");
  const std::vector<std::string_view> folders = detail::Split(list, {&kFolderListSeparator, 1});
  return {folders.begin(), folders.end()};
}

}  // namespace warren::platform
