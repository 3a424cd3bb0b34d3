#pragma once

#include "systems/system_call.h"

namespace warren::detail {

/// A sync point: applies commands, delivers events and destroys entities until none are left, and
/// leaves the storage ready for systems.
void Sync(WorldState& world);

/// Delivers the events of spawns and merges ahead of the next sync point. Links must be repaired.
void DeliverInitializers(WorldState& world);

/// `World::Update` and `World::GPUUpdate`.
void Update(WorldState& world, float dt);
void GpuUpdate(WorldState& world, GPUHandles* handles);

}  // namespace warren::detail
