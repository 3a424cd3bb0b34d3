#pragma once

#include "warren/detail/world_index.h"

namespace warren::detail {

class WorldState;

/// Has the `RuntimeData` in a subtree write what lasts of it into its components, before those are
/// saved or hashed. That counts as no change to them.
void StoreRuntimeData(WorldState& world, EntityIndex top);

}  // namespace warren::detail
