#pragma once

#include <string>

#include "warren/entity.h"

namespace warren {
class World;
}

namespace warren::detail {

/// The name in whichever component is the world's `Identifier`, or empty.
std::string NameOf(const World& world, Entity entity);

}  // namespace warren::detail
