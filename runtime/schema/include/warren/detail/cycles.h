#pragma once

#include <cstddef>
#include <vector>

namespace warren::detail {

/// For each node, the nodes that it leads to.
using Graph = std::vector<std::vector<std::size_t>>;

/// Splits the nodes into groups whose members all lead to each other, so a node that is on no cycle
/// is alone. Each group is in ascending order, and follows the groups that it leads to.
std::vector<std::vector<std::size_t>> GroupCycles(const Graph& graph);

}  // namespace warren::detail
