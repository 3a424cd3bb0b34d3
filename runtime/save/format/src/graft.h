#pragma once

#include <span>
#include <vector>

#include "warren/detail/world_image.h"

namespace warren::detail::save {

/// Each of the `live` values as a whole patch, with the fields that are unknown to its type put
/// back from the one of `kept` that it has come from. Those are all of one stored type.
std::vector<OpaqueValue> Graft(std::span<const ConstView> live, std::span<const OpaqueValue> kept);

}  // namespace warren::detail::save
