#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "warren/authoring.h"

namespace warren {

/// Where a template wrote one value.
struct ValueOrigin {
  const TypeInfo* type = nullptr;
  std::size_t instance = 0;
  /// A path such as `position.x`; empty for the component itself.
  std::string field = {};
  /// Several when later writes added to the first.
  std::vector<SourceLocation> places = {};
};

/// Compiles the template called `name`, from the first of the modules that has it, and traces the
/// values of one of its nodes. A value that is not listed is a default. Empty when none has it.
Result<std::vector<ValueOrigin>> TraceTemplate(const Schema& schema,
                                               std::span<const TemplateOptions> modules,
                                               const std::string& name, std::size_t node);

}  // namespace warren
