#pragma once

#include <optional>
#include <string>

// What is installed with the command, found from the program's own place.
namespace warren::command {

/// The folder of the scene module's templates. The build folder has one too.
std::optional<std::string> FindStockTemplates();

/// What `CMAKE_PREFIX_PATH` needs for `find_package(Warren)`.
std::optional<std::string> FindInstallPrefix();

}  // namespace warren::command
