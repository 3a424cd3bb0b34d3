#pragma once

#include <string>

#include "warren/schema.h"

namespace warren::detail {

/// A JSON Schema (draft 7) for template files, which gives editors completion, hover text and
/// validation. It checks names and the shapes of values, but not what depends on other files.
/// With `japanese`, the hover text is the Japanese documentation, where there is any.
std::string TemplateJsonSchema(const Schema& schema, bool japanese);

}  // namespace warren::detail
