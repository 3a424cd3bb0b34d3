#pragma once

#include "warren/detail/world_image.h"

namespace warren::detail {

class WorldState;

/// Adds the pending events that concern the entities of an image, and the work that the world
/// owes those entities, which a save also holds as events.
void CaptureEvents(WorldState& world, WorldImage& image);

}  // namespace warren::detail
