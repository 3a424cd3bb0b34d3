#pragma once

#include "warren/detail/stored.h"
#include "warren/detail/world_index.h"
#include "warren/result.h"

namespace warren::detail {

class WorldState;

/// Has the `RuntimeData` in a subtree write what lasts of it into its components, before those are
/// saved or hashed. That counts as no change to them. Returns warnings of what cannot be kept.
Status StoreRuntimeData(WorldState& world, EntityIndex top, StoreFor purpose);

}  // namespace warren::detail
