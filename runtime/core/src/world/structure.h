#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "warren/detail/world_image.h"
#include "world/lifecycle.h"

// Structural changes with their hooks, shared by the world's calls, commands, spawns and merges.
namespace warren::detail {

/// These check their arguments, report any failure and return null for it. They use the handle
/// `reserved` unless it is null.
Entity CreateEntity(WorldState& world, Entity parent, Entity reserved);
Entity ResetEntity(WorldState& world, Entity entity, Entity reserved);

// The rest take a living entity, and check nothing.

/// Makes room for one instance, which the caller must construct at once. Runs no hooks: an instance
/// that is heard is appended to `arrivals`.
void* PlaceInstance(WorldState& world, EntityIndex entity, ComponentStore& store, double expiry,
                    std::vector<Arrival>& arrivals);
/// Places a copy of `value` in the same way, and returns it.
View PlaceCopy(WorldState& world, EntityIndex entity, ComponentStore& store, const void* value,
               std::vector<Arrival>& arrivals);
/// Places the component's defaults, unless the entity has it. Returns whether it did.
bool PlaceIfAbsent(WorldState& world, EntityIndex entity, ComponentStore& store,
                   std::vector<Arrival>& arrivals);
/// Does that for whatever `store` needs. One that was erased or ignored is kept after all.
void PlaceNeeds(WorldState& world, EntityIndex entity, const ComponentStore& store,
                std::vector<Arrival>& arrivals);

void RemoveComponent(WorldState& world, EntityIndex entity, ComponentStore& store);
/// `indices` ascend.
void RemoveInstances(WorldState& world, EntityIndex entity, ComponentStore& store,
                     std::span<const std::size_t> indices);
void ToggleComponent(WorldState& world, EntityIndex entity, ComponentStore& store, bool enabled);

}  // namespace warren::detail
