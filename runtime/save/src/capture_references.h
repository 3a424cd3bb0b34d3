#pragma once

#include "warren/detail/world_image.h"
#include "warren/diagnostic.h"
#include "world/world_state.h"

// What becomes of references to entities that a save does not hold.
namespace warren::detail {

/// Gives the image copies of the values that have such references. In those, one to an entity with
/// a lasting name awaits that name, and a stale link is `kLostTarget`. Warns of the others that a
/// subtree has.
Status CarryReferences(const WorldState& world, WorldImage& image);

/// Makes the links of a loaded value that were stale when it was saved stale again.
void RestoreStaleLinks(View value);

/// Warns of references from outside a subtree to those of its entities that have no lasting name.
Status WarnOfReferrers(WorldState& world, EntityIndex top);

}  // namespace warren::detail
