#pragma once

#include <map>
#include <string>

#include "generator/model/model.h"
#include "warren/result.h"

namespace warren::generator {

/// The new text of each file that lacks a hook or a `RuntimeData`, by path. It holds all of the
/// old. Hooks go below `source_folder` and `include` headers below `header_folder`; what the C++ in
/// either folder already defines is left out. Nothing is written.
Result<std::map<std::string, std::string>> PlanStubs(const Model& model,
                                                     const std::string& source_folder,
                                                     const std::string& header_folder);

}  // namespace warren::generator
