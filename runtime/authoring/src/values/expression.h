#pragma once

#include <optional>

#include "values/names.h"
#include "values/number.h"

namespace warren::authoring {

/// Whether the scalar holds the start of a `<% %>`.
bool HasExpression(const YamlNode& scalar);

/// Evaluates a scalar that is one `<%= … %>`, or reports why it cannot.
std::optional<Number> EvaluateExpression(const YamlNode& scalar, Names& names, Reporter& reporter);

}  // namespace warren::authoring
