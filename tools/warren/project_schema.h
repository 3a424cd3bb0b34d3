#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generator/load/load_schema.h"
#include "tools/warren/verb.h"

namespace warren::command {

inline constexpr Flag kProtoFlag = {
    .name = "--proto",
    .value = "DIR",
    .help = "Load every .proto below DIR, an import root; by default proto/",
    .repeatable = true,
};

inline constexpr std::string_view kLanguages[] = {"en", "ja"};
inline constexpr Flag kLanguageFlag = {
    .name = "--language",
    .value = "en|ja",
    .help = "Prefer the schemas' English documentation, the default, or their Japanese",
    .choices = kLanguages,
};

/// Those of `kProtoFlag`, or else `proto/` if that exists.
std::vector<std::string> SchemaFolders(const Arguments& arguments);

/// For a verb that would do nothing, or harm, with the built-in schemas alone. Reports a wrong use
/// unless there is a folder.
bool RequireSchemaFolder(const Arguments& arguments);

/// Loads the built-in schemas and those of `SchemaFolders`. Prints every diagnostic, and gives
/// nothing if any is an error.
std::optional<generator::LoadedSchema> LoadProjectSchema(const Arguments& arguments);

}  // namespace warren::command
