#pragma once

#include <cstddef>
#include <vector>

#include "warren/world.h"

namespace warren::inspector {

/// Visits a subtree parents first, with depths. `visit` says whether to enter the children.
template <class Visit>
void Walk(const World& world, Entity top, const Visit& visit) {
  std::vector<ChildRange::Iterator> pending;
  if (visit(top, std::size_t{0})) pending.push_back(world.Children(top).begin());
  while (!pending.empty()) {
    const Entity entity = *pending.back();
    if (!entity) {
      pending.pop_back();
      continue;
    }
    ++pending.back();
    if (visit(entity, pending.size())) pending.push_back(world.Children(entity).begin());
  }
}

}  // namespace warren::inspector
