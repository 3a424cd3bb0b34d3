#pragma once

#include <cstdint>
#include <vector>

#include "warren/detail/prefab.h"

namespace warren::detail {

/// Which entity of one version of a template is which of another.
struct NodeMatch {
  /// By node number, the node's number in the other version, or 0.
  std::vector<std::uint32_t> successors = {};
  /// The numbers of the nodes that may have been replaced by their successors, not edited.
  std::vector<std::uint32_t> guesses = {};
};

/// Siblings are matched by a stated rename, then by a name that only one has, then by equal
/// content, and then by likeness and order. What is left may have moved to another parent.
/// `before` may be an excerpt. `identifier` is the component that names entities, or null.
NodeMatch MatchNodes(const Prefab& before, const Prefab& after, const TypeInfo* identifier);

}  // namespace warren::detail
