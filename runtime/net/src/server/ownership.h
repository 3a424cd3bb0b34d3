#pragma once

#include <cstdint>
#include <vector>

#include "warren/network_id.h"
#include "warren/world.h"

namespace warren::net {

/// Finds which entities a client's event may reach.
class Ownership {
 public:
  explicit Ownership(World& world);

  /// By the nearest enabled `NetworkOwner`, on the entity or above it. 0 is the server.
  ClientId OwnerOf(Entity entity) const;
  /// Those of an event's receivers that the client owns, in the order of delivery. The client owns
  /// `target`, unless the event is for everyone.
  std::vector<Entity> Receivers(ClientId client, Entity target, std::uint32_t targets) const;

 private:
  /// The entity's own enabled component, or `inherited`.
  ClientId OwnerBelow(Entity entity, ClientId inherited) const;
  void AddDescendants(ClientId client, Entity top, bool pass_other_owners,
                      std::vector<Entity>& receivers) const;

  const World& world_;
  CachedQuery owners_;
};

}  // namespace warren::net
