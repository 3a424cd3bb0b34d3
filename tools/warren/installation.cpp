#include "tools/warren/installation.h"

#include <filesystem>

namespace warren::command {
namespace {

std::optional<std::string> FolderNearProgram(const char* relative) {
  std::error_code error;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
  std::filesystem::path folder = (program.parent_path() / relative).lexically_normal();
  if (error || !std::filesystem::is_directory(folder, error)) return std::nullopt;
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
