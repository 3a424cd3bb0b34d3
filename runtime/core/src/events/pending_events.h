#pragma once

#include <cstdint>
#include <span>

#include "warren/detail/world_image.h"
#include "warren/function_ref.h"

namespace warren::detail {

class WorldState;

/// An event that is queued, delayed or lingering. It borrows its value and its entities.
struct PendingEvent {
  ConstView value;
  EventStage stage;
  /// `EventTarget` bits, or 0 for every entity.
  std::uint32_t targets;
  /// Its target, which is null when it is for every entity; or, when it lingers, its receivers.
  std::span<const Entity> entities;
  /// When it is due; or, when it lingers, when it ends.
  double time;
  float lifetime;
};

/// Visits the events that are not `transient` and can still reach someone, in the order of their
/// delivery within each stage, and addressed to living entities only. Saves and hashes both take
/// their events from here, so that they agree.
void ForEachPendingEvent(WorldState& world, FunctionRef<void(const PendingEvent&)> visit);

}  // namespace warren::detail
