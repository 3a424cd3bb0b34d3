#pragma once

namespace warren::detail {

class WorldState;

/// A sync point: applies commands, delivers events and destroys entities until none are left, and
/// leaves the storage ready for systems.
void Sync(WorldState& world);

/// Delivers the events of spawns and merges ahead of the next sync point. Links must be repaired.
void DeliverInitializers(WorldState& world);

}  // namespace warren::detail
