#pragma once

#include <string>

#include "warren/schema.h"

namespace warren::detail {

/// A save as YAML, with every value resolved. A delta is shown against the templates that it
/// embeds.
Result<std::string> ShowSave(const Schema& schema, const std::string& file);

/// One line for each entity, component, field or event in which two saves differ; empty when none.
/// Entities are matched by their paths, or else as moved when their name and template leave no
/// doubt.
Result<std::string> DiffSaves(const Schema& schema, const std::string& first,
                              const std::string& second);

}  // namespace warren::detail
