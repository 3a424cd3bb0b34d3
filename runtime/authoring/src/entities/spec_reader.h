#pragma once

#include <vector>

#include "entities/entity_spec.h"
#include "entities/library.h"
#include "values/history.h"

namespace warren::authoring {

/// Reads the entities of a file whose root is `root`, reporting every fault in the file itself.
std::vector<EntitySpec> ReadEntitySpecs(const YamlNode& root, ValueContext& context,
                                        History& history, Library& library);

}  // namespace warren::authoring
