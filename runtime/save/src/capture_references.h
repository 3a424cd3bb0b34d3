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

/// Has the world note the fate of each lasting name that the links of a subtree lead to.
void WatchLinkedNames(WorldState& world, EntityIndex top);

/// Makes a loaded value's links stale if they were when it was saved, at `time`; and, with `names`,
/// if their named targets have died since.
void RestoreStaleLinks(View value, const LastingNames* names, double time);

/// Warns of references from outside a subtree to those of its entities that have no lasting name.
Status WarnOfReferrers(WorldState& world, EntityIndex top);

}  // namespace warren::detail
