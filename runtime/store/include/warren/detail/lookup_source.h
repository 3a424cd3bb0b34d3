#pragma once

#include <cstdint>

namespace warren::detail {

/// Where a lookup searches. <warren/lookups.h> describes each.
enum class Source : std::uint8_t { kSelf, kParents, kSelfOrParents, kParentWith, kUnder, kRoot };

}  // namespace warren::detail
