#pragma once

#include <cstdint>

namespace warren::detail {

/// Where a lookup searches. <warren/lookups.h> describes each.
enum class Source : std::uint8_t {
  kSelf,
  kParents,
  kSelfOrParents,
  kParentWith,
  kUnder,
  kRoot,
  kChildren,
  kLink,
  kReferrers,
};

/// Whether it looks at other entities than the entity and its ancestors.
constexpr bool IsRelation(Source source) { return source >= Source::kChildren; }

}  // namespace warren::detail
