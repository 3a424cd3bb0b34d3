#pragma once

#include <vector>

#include "tools/warren/verb.h"
#include "warren/authoring.h"

namespace warren::command {

inline constexpr Flag kImporterFlag = {
    .name = "--importer",
    .value = "EXT=COMMAND",
    .help = "Convert such models by running COMMAND MODEL OUT.glb",
    .repeatable = true,
};

inline constexpr Flag kLimitFlag = {
    .name = "--limit",
    .value = "NAME=N",
    .help = "Change a limit, such as max_entities",
    .repeatable = true,
};

inline constexpr Flag kModuleFlag = {
    .name = "--module",
    .value = "NAME=DIR",
    .help = "Let NAME:file mean a template in the template folder DIR",
    .repeatable = true,
};

/// Adds each `--importer`, `--limit` and `--module` to the options. A later one beats an earlier
/// one.
Status ReadSettings(const Arguments& arguments, TemplateOptions& options);

/// `own`, then the flags that say where schemas, templates and models are.
std::vector<Flag> WithTemplateFlags(std::vector<Flag> own);

/// Loads the schemas and reads the flags, reporting any fault, and then calls `run`. Without
/// `--templates`, `templates/` is used if it exists. The stock templates are the last dependency.
Exit WithTemplates(const Arguments& arguments,
                   Exit (*run)(const Arguments&, const Schema&, const TemplateOptions&));

}  // namespace warren::command
