#include "tools/warren/installation.h"

#include "warren/platform/file_system.h"
#include "warren/platform/process.h"

namespace warren::command {
namespace {

std::optional<std::string> FolderNearProgram(const char* relative) {
  const platform::Path program = platform::ProgramPath();
  const platform::Path folder = (program.Parent() / relative).Normal();
  if (program.IsEmpty() || !platform::IsFolder(folder)) return std::nullopt;
  return (folder.Name().empty() ? folder.Parent() : folder).Text();
}

}  // namespace

std::optional<std::string> FindStockTemplates() {
  return FolderNearProgram(WARREN_STOCK_TEMPLATES);
}

std::optional<std::string> FindInstallPrefix() {
  return FolderNearProgram(WARREN_PACKAGE) ? FolderNearProgram(WARREN_PREFIX) : std::nullopt;
}

}  // namespace warren::command
