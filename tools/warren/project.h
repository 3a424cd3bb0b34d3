#pragma once

#include <vector>

#include "tools/warren/verb.h"

// Completes a command line with the settings of the project's build. One that has been completed
// has `kBuildFlag`, and its `kTargetFlag` lists the project's modules. Without a build, it
// gains at most `kModuleFolderFlag`, for the folder that has the project's `proto/` or
// `templates/`.
namespace warren::command {

/// The path of a file or folder at the top of a project that has no build.
std::string InProjectRoot(const Arguments& arguments, std::string_view name);

/// With the settings of all the modules together, and all of Warren's own schemas and templates.
Result<Arguments> ForWholeProject(const Arguments& given);

/// One command line for each module whose template folders hold some of the operands, and one for
/// the whole project with the rest. With no operands, one for each module.
Result<std::vector<Arguments>> ForEachModule(const Arguments& given);

/// With the folder and the own schemas of the only module that has any.
Result<Arguments> ForOnlyModuleWithSchemas(const Arguments& given);

}  // namespace warren::command
