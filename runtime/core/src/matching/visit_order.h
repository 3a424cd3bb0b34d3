#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "matching/matcher.h"
#include "warren/function_ref.h"

namespace warren::detail {

/// Rows of one match, not all of which need match.
struct MatchRange {
  const Match* match;
  std::size_t begin;
  std::size_t end;
};

/// Whom an entity's turn must wait for.
enum class Order : std::uint8_t { kAny, kParentsFirst, kChildrenFirst };

/// Visits ranges that cover every matching row once, in visiting order: by depth, then by table,
/// then by row. With `kParentsFirst`, rows past the depth cap also wait for their ancestors, which
/// needs compacted tables; `deep_rows`, unless it is null, has all of those that matter, in such an
/// order. `kChildrenFirst` takes those rows backwards, and then the depths. `scratch` keeps its
/// capacity between calls.
void ForEachRange(const Matcher& matcher, Order order, const std::vector<RowRange>* deep_rows,
                  std::vector<MatchRange>& scratch, FunctionRef<void(const MatchRange&)> visit);

}  // namespace warren::detail
