#pragma once

#include <string>

#include "warren/schema.h"

namespace warren {

struct JsonSchemaOptions {
  /// Uses the Japanese documentation, where there is any, for hover text.
  bool japanese = false;
};

/// A JSON Schema (draft 7) for template files, which gives editors completion, hover text and
/// validation. It checks names and the shapes of values, but not what depends on other files.
std::string TemplateJsonSchema(const Schema& schema, const JsonSchemaOptions& options = {});

}  // namespace warren
