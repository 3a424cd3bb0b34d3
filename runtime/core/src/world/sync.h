#pragma once

#include "systems/system_call.h"

namespace warren::detail {

/// A sync point: applies commands, delivers events and destroys entities until none are left, and
/// leaves the storage ready for systems.
void Sync(WorldState& world);

/// Delivers the events of the entities that an exclusive system spawned, before any other system
/// runs on them, and leaves the storage ready for systems.
void DeliverInitializers(WorldState& world);

/// `World::Update` and `World::GPUUpdate`.
void Update(WorldState& world, float dt);
void GpuUpdate(WorldState& world, GPUHandles* handles);

}  // namespace warren::detail
