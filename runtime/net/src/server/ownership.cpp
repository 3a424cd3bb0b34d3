#include "server/ownership.h"

#include <algorithm>
#include <utility>

#include "warren/components.warren.h"

namespace warren::net {

Ownership::Ownership(World& world)
    : world_(world), owners_(*world.CreateQuery(QueryFilter().Include<NetworkOwner>())) {}

ClientId Ownership::OwnerBelow(Entity entity, ClientId inherited) const {
  return world_.IsEnabled<NetworkOwner>(entity) ? world_.Get<NetworkOwner>(entity)->client
                                                : inherited;
}

ClientId Ownership::OwnerOf(Entity entity) const {
  while (entity && !world_.IsEnabled<NetworkOwner>(entity)) entity = world_.Parent(entity);
  return OwnerBelow(entity, 0);
}

void Ownership::AddDescendants(ClientId client, Entity top, bool pass_other_owners,
                               std::vector<Entity>& receivers) const {
  std::vector<std::pair<Entity, ClientId>> stack = {{top, client}};
  while (!stack.empty()) {
    const auto [entity, owner] = stack.back();
    stack.pop_back();
    if (entity != top && owner == client) receivers.push_back(entity);
    const auto first = static_cast<std::ptrdiff_t>(stack.size());
    for (const Entity child : world_.Children(entity)) {
      if (pass_other_owners || !world_.IsEnabled<NetworkOwner>(child)) {
        stack.emplace_back(child, OwnerBelow(child, owner));
      }
    }
    std::reverse(stack.begin() + first, stack.end());
  }
}

std::vector<Entity> Ownership::Receivers(ClientId client, Entity target,
                                         std::uint32_t targets) const {
  std::vector<Entity> receivers;
  if (targets == kEveryone) {
    for (const Entity top : owners_.Entities()) {
      if (OwnerBelow(top, 0) != client) continue;
      receivers.push_back(top);
      AddDescendants(client, top, false, receivers);
    }
    return receivers;
  }
  if ((targets & ON_ENTITY) != 0) receivers.push_back(target);
  if ((targets & ON_PARENTS) != 0) {
    // Each ancestor belongs to the next owner that the climb meets.
    std::vector<Entity> unsettled;
    for (Entity above = world_.Parent(target); above; above = world_.Parent(above)) {
      unsettled.push_back(above);
      if (!world_.IsEnabled<NetworkOwner>(above)) continue;
      if (OwnerBelow(above, 0) == client) {
        receivers.insert(receivers.end(), unsettled.begin(), unsettled.end());
      }
      unsettled.clear();
    }
  }
  if ((targets & ON_CHILDREN) != 0) AddDescendants(client, target, true, receivers);
  return receivers;
}

}  // namespace warren::net
