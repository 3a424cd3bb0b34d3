#pragma once

#include <vector>

#include "spawning/prefab.h"
#include "warren/detail/alignment.h"

namespace warren::detail {

/// By node number, what a save would hold of each node and its descendants, apart from the node's
/// own name. `identifier` is the component that has that, or null.
std::vector<Content> ContentsOf(const Prefab& prefab, const TypeInfo* identifier);

/// Whether one can be an edit of the other: it has all of the other's components, or most of the
/// components of the two are shared.
bool AreKin(const Prefab::Node& a, const Prefab::Node& b);

}  // namespace warren::detail
