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
};

/// A world that has this service puts its network events in it at each sync point.
struct NetworkOutbox {
  std::vector<NetworkEvent> events;
};

/// Whether the world has that service.
bool HasNetwork(const World& world);

}  // namespace warren
