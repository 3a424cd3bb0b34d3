#pragma once

#include <vector>

#include "tools/warren/verb.h"
#include "warren/authoring.h"

namespace warren::command {

/// `own`, then the flags that say where schemas, templates and models are.
std::vector<Flag> WithTemplateFlags(std::vector<Flag> own);

/// Loads the schemas and reads the flags, reporting any fault, and then calls `run`. Without
/// `--templates`, `templates/` is used if it exists. The stock templates are the last dependency.
Exit WithTemplates(const Arguments& arguments,
                   Exit (*run)(const Arguments&, const Schema&, const TemplateOptions&));

}  // namespace warren::command
