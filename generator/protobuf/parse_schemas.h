#pragma once

#include <span>
#include <string>

#include "generator/model/model.h"
#include "generator/model/report.h"

namespace warren::generator {

/// Parses the named files from `model.sources`, as protoc would, and reads those that are sound
/// into the model.
void ParseSchemas(std::span<const std::string> names, Model& model, Report& report);

}  // namespace warren::generator
