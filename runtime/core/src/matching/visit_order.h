#pragma once

#include <cstddef>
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

/// Visits ranges that cover every matching row once, in visiting order: by depth, then by table,
/// then by row. With `parents_first`, rows past the depth cap also wait for their ancestors, which
/// needs compacted tables; `deep_rows`, unless it is null, has all of those that matter, in such an
/// order. `scratch` keeps its capacity between calls.
void ForEachRange(const Matcher& matcher, bool parents_first,
                  const std::vector<RowRange>* deep_rows, std::vector<MatchRange>& scratch,
                  FunctionRef<void(const MatchRange&)> visit);

}  // namespace warren::detail
