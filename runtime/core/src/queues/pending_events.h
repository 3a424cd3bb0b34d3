#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "queues/queues.h"

namespace warren::detail {

/// An event that is queued, delayed or lingering. It borrows its value and its entities.
struct PendingEvent {
  enum class Stage : std::uint8_t {
    kQueued,
    kInitializer,
    /// Sent with a delay, since the last sync point.
    kNewlyDelayed,
    kDelayed,
    kLingering,
  };

  ConstView value;
  Stage stage;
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
/// their events from here, so that they agree. With `only`, it skips the delayed and lingering ones
/// that are for none of those entities.
void ForEachPendingEvent(Queues& queues, const Entities& entities,
                         std::optional<std::span<const Entity>> only,
                         FunctionRef<void(const PendingEvent&)> visit);

}  // namespace warren::detail
