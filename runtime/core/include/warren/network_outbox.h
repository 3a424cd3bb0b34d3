#pragma once

#include <cstdint>
#include <vector>

#include "warren/entity.h"
#include "warren/value.h"

namespace warren {

class World;

struct NetworkEvent {
  Entity entity;
  /// `EventTarget` bits, or `kEveryone`.
  std::uint32_t targets;
  std::uint32_t client;
  Value value;
  /// With `ON_PARENTS`, those that the entity had, nearest first. It may be gone by now.
  std::vector<Entity> ancestors = {};
};

/// A world that has this service puts its network events in it at each sync point.
struct NetworkOutbox {
  std::vector<NetworkEvent> events;
};

/// Whether the world has that service.
bool HasNetwork(const World& world);

}  // namespace warren
