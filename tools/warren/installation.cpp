#include "tools/warren/installation.h"

#include <filesystem>

#include "warren/platform/paths.h"
#include "warren/platform/process.h"

namespace warren::command {
namespace {

std::optional<std::string> FolderNearProgram(const char* relative) {
  const std::filesystem::path program = platform::ProgramPath();
  std::filesystem::path folder = (program.parent_path() / relative).lexically_normal();
  if (program.empty() || !platform::IsFolder(folder)) return std::nullopt;
  return (folder.has_filename() ? folder : folder.parent_path()).string();
}

}  // namespace

std::optional<std::string> FindStockTemplates() {
  return FolderNearProgram(WARREN_STOCK_TEMPLATES);
}

std::optional<std::string> FindInstallPrefix() {
  return FolderNearProgram(WARREN_PACKAGE) ? FolderNearProgram(WARREN_PREFIX) : std::nullopt;
}

}  // namespace warren::command
