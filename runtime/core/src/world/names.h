#pragma once

#include <string>

#include "warren/detail/world_index.h"

namespace warren::detail {

class WorldState;

/// Empty for an entity without an `Identifier`.
std::string NameOf(const WorldState& world, EntityIndex entity);

}  // namespace warren::detail
