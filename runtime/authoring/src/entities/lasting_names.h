#pragma once

#include "entities/flat_tree.h"
#include "values/history.h"

namespace warren::authoring {

/// Reports each lasting name that two entities of one template have.
void CheckLastingNames(const FlatTree& tree, History& history, Reporter& reporter);

}  // namespace warren::authoring
