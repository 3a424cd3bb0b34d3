#pragma once

#include <optional>

#include "generator/load/load_schema.h"
#include "tools/warren/verb.h"

namespace warren::command {

inline constexpr Flag kProtoFlag = {
    .name = "--proto",
    .value = "DIR",
    .help = "Load every .proto below DIR, an import root; by default proto/",
    .repeatable = true,
};

/// Loads the built-in schemas and those of `kProtoFlag`, or of `proto/` if that exists. Prints
/// every diagnostic, and gives nothing if any is an error.
std::optional<generator::LoadedSchema> LoadProjectSchema(const Arguments& arguments);

}  // namespace warren::command
