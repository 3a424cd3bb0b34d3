#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generator/load/load_schema.h"
#include "tools/warren/module_flags.h"
#include "tools/warren/verb.h"

namespace warren::command {

inline constexpr std::string_view kLanguages[] = {"en", "ja"};
inline constexpr Flag kLanguageFlag = {
    .name = "--language",
    .value = "en|ja",
    .help = "Prefer the schemas' English documentation, the default, or their Japanese",
    .choices = kLanguages,
};

/// `own`, then the flags that say where schemas are.
std::vector<Flag> WithSchemaFlags(std::vector<Flag> own);

/// Calls `run` with the command line that `ForWholeProject` completes, unless that fails.
Exit InProject(const Arguments& given, Exit (*run)(const Arguments&));

/// Those of `kProtoFlag`, or else `proto/` if that exists. None when a build lists the schemas.
std::vector<std::string> SchemaFolders(const Arguments& arguments);

/// For a verb that would do nothing, or harm, with the built-in schemas alone. Reports a wrong use
/// unless there is a build or a folder.
bool RequireSchemaFolder(const Arguments& arguments);

/// Loads the schemas that a build lists, or else the built-in ones and those of `SchemaFolders`.
Result<generator::LoadedSchema> LoadSchemas(const Arguments& arguments);

/// The same, but it prints every diagnostic, and gives nothing if any is an error.
std::optional<generator::LoadedSchema> LoadProjectSchema(const Arguments& arguments);

}  // namespace warren::command
