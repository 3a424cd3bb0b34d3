#pragma once

#include <cstdint>
#include <string_view>

#include "warren/entity.h"
#include "warren/reflection.h"

// A reference to a lasting name whose entity is not loaded is a null handle that holds a hash of
// the name. It thus goes wherever the game copies it, and means the same in a template, a save and
// any world.
namespace warren::detail {

inline constexpr std::uint64_t kAwaitedBit = std::uint64_t{1} << 63U;

constexpr bool IsAwaiting(Entity reference) { return RawBits(reference) >= kAwaitedBit; }

constexpr Entity Awaiting(std::string_view lasting_name) {
  return Entity::FromBits(kAwaitedBit | TypeIdOf(lasting_name));
}

/// What a save holds for a link whose target has been destroyed. It awaits no name.
inline constexpr Entity kLostTarget = Entity::FromBits(kAwaitedBit);

}  // namespace warren::detail
