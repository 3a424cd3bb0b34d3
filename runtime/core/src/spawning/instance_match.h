#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "warren/value.h"

namespace warren::detail {

inline constexpr std::size_t kNoInstance = SIZE_MAX;

/// For each instance of a component in `before`, which one in `after` it has become, or
/// `kNoInstance`. Instances have no names, so this goes by their values, `state` fields aside:
/// equal ones pair up first, and then the most alike of those between the same neighbours.
std::vector<std::size_t> MatchInstances(std::span<const Value> before,
                                        std::span<const Value> after);

}  // namespace warren::detail
