#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/warren/verb.h"
#include "warren/platform/path.h"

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
  /// With no build, the folder that has the project's `proto/` or `templates/`, from the current
  /// one. Empty for the current one.
  std::string root = {};
};

/// A template or a script belongs to the project that it is in. A save or a lock may be an older
/// checkout's, and is to be read with the current folder's schemas if there are any.
enum class Operands : std::uint8_t { kSources, kData };

/// The build that `--build` names, or else the newest of the project that the current folder is in,
/// or that the first operand is in. There is none for a command line
/// that names its own schema or template folders. Fails if the only build was moved or copied.
Result<Build> FindBuild(const Arguments& arguments, Operands kind);

/// Whether `path` is `folder` or is below it, as it is spelt or once links are followed.
bool IsWithin(const platform::Path& path, const platform::Path& folder);

}  // namespace warren::command
