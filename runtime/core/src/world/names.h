#pragma once

#include <string>
#include <string_view>

#include "warren/detail/world_index.h"

namespace warren::detail {

class WorldState;

/// Empty for an entity without an `Identifier`.
std::string NameOf(const WorldState& world, EntityIndex entity);

/// Removes the first segment of a path, and returns it.
std::string_view TakeSegment(std::string_view& path);

}  // namespace warren::detail
