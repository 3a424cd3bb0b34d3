#include "warren/detail/cycles.h"

#include <algorithm>
#include <cstdint>

namespace warren::detail {

// Tarjan's algorithm, with a stack of its own, since input chooses the length of a path.
std::vector<std::vector<std::size_t>> GroupCycles(const Graph& graph) {
  struct Visit {
    std::size_t node;
    /// Where the node is in `open`.
    std::size_t place;
    std::size_t followed;
  };
  constexpr std::size_t kUnseen = SIZE_MAX;
  constexpr std::size_t kGrouped = SIZE_MAX - 1;
  std::vector<std::vector<std::size_t>> groups;
  std::vector<std::size_t> open;
  // The earliest place in `open` that each node is known to reach.
  std::vector<std::size_t> earliest(graph.size(), kUnseen);
  std::vector<Visit> path;
  const auto enter = [&](std::size_t node) {
    earliest[node] = open.size();
    path.push_back({node, open.size(), 0});
    open.push_back(node);
  };
  for (std::size_t first = 0; first < graph.size(); ++first) {
    if (earliest[first] == kUnseen) enter(first);
    while (!path.empty()) {
      const auto [node, place, followed] = path.back();
      if (followed < graph[node].size()) {
        const std::size_t next = graph[node][followed];
        if (earliest[next] == kUnseen) {
          enter(next);
        } else {
          earliest[node] = std::min(earliest[node], earliest[next]);
          ++path.back().followed;
        }
        continue;
      }
      path.pop_back();
      if (earliest[node] != place) continue;
      std::vector<std::size_t>& group =
          groups.emplace_back(open.begin() + static_cast<std::ptrdiff_t>(place), open.end());
      open.resize(place);
      std::sort(group.begin(), group.end());
      for (const std::size_t member : group) earliest[member] = kGrouped;
    }
  }
  return groups;
}

}  // namespace warren::detail
