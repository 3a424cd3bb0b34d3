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

struct TemplateTrace {
  /// The template as its files have it now, or one without nodes if no module has it.
  Template compiled = {};
  /// A value that is not listed is a default.
  std::vector<ValueOrigin> origins = {};
  std::vector<std::string> files_read = {};
};

/// Compiles the template called `name`, from the last of the modules that has it, and traces the
/// values of one of its nodes.
Result<TemplateTrace> TraceTemplate(std::span<const ModuleTemplates> modules,
                                    const std::string& name, std::size_t node);

}  // namespace warren
