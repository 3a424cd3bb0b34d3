#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/warren/verb.h"

// Finds and reads what tools/cmake/WarrenSettings.cmake writes.
namespace warren::command {

struct BuiltModule {
  std::string name;
  /// The values of the flags in module_flags.h. A path in the project is from the current folder.
  Arguments settings;
};

struct Build {
  /// Empty when there is no build to use.
  std::string folder;
  /// Those of the project that the current folder is in, or the one that `--target` names. A module
  /// follows those that it depends on.
  std::vector<BuiltModule> modules;
};

/// The build that `--build` names, or else the newest of the project that the current folder is in.
/// There is none for a command line that names its own schema or template folders.
Result<Build> FindBuild(const Arguments& arguments);

/// Whether `path` is `folder` or is below it, as it is spelt or once links are followed.
bool IsWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace warren::command
