#pragma once

#include <cstdint>
#include <vector>

#include "warren/entity.h"
#include "warren/value.h"

namespace warren::detail {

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

}  // namespace warren::detail
