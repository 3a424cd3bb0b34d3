#pragma once

#include <vector>

#include "tools/warren/verb.h"
#include "warren/authoring.h"

namespace warren::command {

/// What the flags of `WithCompilerFlags` say, and no more. A later `--importer` or `--limit` beats
/// an earlier one.
Result<TemplateOptions> ReadCompilerFlags(const Arguments& arguments);

/// The same for a verb that people run. Without a build, `templates/` is the default folder if it
/// exists, and the stock templates are the last dependency.
Result<TemplateOptions> ReadTemplateFlags(const Arguments& arguments);

/// `own`, then the flags that say where schemas, templates and models are.
std::vector<Flag> WithTemplateFlags(std::vector<Flag> own);

/// For a verb whose operand is one template. Completes the command line for it, loads the schemas
/// and reads the flags, reporting any fault, and then calls `run`.
Exit WithTemplates(const Arguments& given,
                   Exit (*run)(const Arguments&, const Schema&, const TemplateOptions&));

}  // namespace warren::command
