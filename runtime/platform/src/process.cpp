#include "warren/platform/process.h"

#include <sstream>

namespace warren::platform {

std::vector<std::string> ProgramFolders() {
  std::istringstream list(EnvironmentVariable("PATH") + kFolderListSeparator);
  std::vector<std::string> folders;
  for (std::string each; std::getline(list, each, kFolderListSeparator);) folders.push_back(each);
  return folders;
}

}  // namespace warren::platform
