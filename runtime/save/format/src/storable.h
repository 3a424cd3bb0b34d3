#pragma once

#include "warren/detail/world_image.h"
#include "warren/result.h"

namespace warren::detail::save {

/// Fails on the first value that C++ code has left in a state that cannot be stored: a string with
/// no terminator, a count past its capacity, a key that is twice in an inline map, or nesting past
/// `kMaxNesting`.
Status CheckStorable(const WorldImage& image);

}  // namespace warren::detail::save
