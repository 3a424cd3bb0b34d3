#pragma once

#include "warren/detail/world_image.h"

namespace warren::detail {

class WorldState;

/// Adds the pending events that concern the entities of an image.
void CaptureEvents(WorldState& world, WorldImage& image);

}  // namespace warren::detail
