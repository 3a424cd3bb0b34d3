#include "matching/visit_order.h"

#include <algorithm>

namespace warren::detail {
namespace {

/// Visiting one holder of a sparse component costs about as much as testing this many rows for it.
constexpr std::size_t kRowsPerHolder = 48;

/// The required sparse component with the fewest holders, when finding them beats scanning.
const SparseSet* RarestRequirement(const Matcher& matcher) {
  const SparseSet* rarest = nullptr;
  for (const Term& term : matcher.Terms()) {
    if (term.spec.role != Role::kRequired || term.spec.source != Source::kSelf) continue;
    const std::optional<SparseSet>& set = term.store->sparse;
    if (set && (rarest == nullptr || set->Count() < rarest->Count())) rarest = &*set;
  }
  if (rarest == nullptr || rarest->Count() == 0) return rarest;
  std::size_t rows = 0;
  matcher.ForEachMatch([&](const Match& match) { rows += match.table->size; });
  return rarest->Count() * kRowsPerHolder < rows ? rarest : nullptr;
}

void CollectHolders(const Matcher& matcher, const SparseSet& set, std::vector<MatchRange>& ranges) {
  ranges.clear();
  if (set.Count() == 0) return;
  set.ForEachOwner([&](EntityIndex owner) {
    const Location location = matcher.GetStorage().GetEntities().LocationOf(owner);
    if (const Match* match = matcher.MatchOf(location.Table())) {
      ranges.push_back({match, location.Row(), location.Row() + std::size_t{1}});
    }
  });
  std::sort(ranges.begin(), ranges.end(), [](const MatchRange& a, const MatchRange& b) {
    return a.match != b.match ? VisitedBefore(*a.match->table, *b.match->table) : a.begin < b.begin;
  });
}

void VisitChildrenFirst(const Matcher& matcher, std::span<const MatchRange> ranges,
                        FunctionRef<void(const MatchRange&)> visit) {
  while (!ranges.empty()) {
    const std::uint32_t depth = ranges.back().match->table->depth;
    std::size_t first = ranges.size();
    while (first > 0 && ranges[first - 1].match->table->depth == depth) --first;
    if (depth < kDepthCap) {
      for (const MatchRange& range : ranges.subspan(first)) visit(range);
    } else {
      const std::span<const RowRange> deep = matcher.GetStorage().GetTables().DeepOrder();
      std::for_each(deep.rbegin(), deep.rend(), [&](const RowRange& rows) {
        const Match* match = matcher.MatchOf(rows.table->id);
        for (std::size_t end = rows.end; match != nullptr && end > rows.begin; --end)
          visit({match, end - 1, end});
      });
    }
    ranges = ranges.first(first);
  }
}

}  // namespace

void ForEachRange(const Matcher& matcher, Order order, const std::vector<RowRange>* deep_rows,
                  std::vector<MatchRange>& scratch, FunctionRef<void(const MatchRange&)> visit) {
  if (order == Order::kChildrenFirst) {
    scratch.clear();
    matcher.ForEachMatch([&](const Match& match) {
      scratch.push_back({&match, 0, match.table->size});
    });
    return VisitChildrenFirst(matcher, scratch, visit);
  }
  bool deep_rows_wait = false;
  const auto offer = [&](const MatchRange& range) {
    if (order == Order::kParentsFirst && range.match->table->depth == kDepthCap) {
      deep_rows_wait = true;
    } else {
      visit(range);
    }
  };
  if (const SparseSet* rare = RarestRequirement(matcher)) {
    CollectHolders(matcher, *rare, scratch);
    for (const MatchRange& range : scratch) offer(range);
  } else {
    matcher.ForEachMatch([&](const Match& match) { offer({&match, 0, match.table->size}); });
  }
  if (!deep_rows_wait) return;
  for (const RowRange& rows :
       deep_rows != nullptr ? *deep_rows : matcher.GetStorage().GetTables().DeepOrder()) {
    if (const Match* match = matcher.MatchOf(rows.table->id)) visit({match, rows.begin, rows.end});
  }
}

}  // namespace warren::detail
