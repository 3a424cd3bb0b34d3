#pragma once

#include <span>

#include "warren/detail/world_image.h"

namespace warren::detail {

class WorldState;

/// Adds the pending events that concern the entities of an image, and the extensions' notes.
/// `members` are those entities, unless it is of a whole world.
void CaptureEvents(WorldState& world, WorldImage& image, std::span<const Entity> members);

}  // namespace warren::detail
