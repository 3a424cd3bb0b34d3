#pragma once

#include <memory_resource>
#include <optional>

#include "reporter.h"
#include "warren/authoring.h"
#include "yaml/yaml_node.h"

namespace warren::authoring {

/// Builds the file's tree in `arena` from yaml-cpp's events. A duplicate key is reported and left
/// out; after any other fault there is no tree.
std::optional<YamlNode> BuildTree(const SourceFile& file, const TemplateLimits& limits,
                                  std::pmr::memory_resource& arena, Reporter& reporter);

}  // namespace warren::authoring
