#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "world/lifecycle.h"

// Structural changes with their hooks, shared by the world's calls, commands, spawns and merges.
namespace warren::detail {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// These check their arguments, report any failure and return null for it. They use the handle
/// `reserved` unless it is null.
Entity CreateEntity(WorldState& world, Entity parent, Entity reserved);
Entity ResetEntity(WorldState& world, Entity entity, Entity reserved);

// The rest take a living entity, and check nothing.

/// Makes room for one instance, which the caller must construct at once. Runs no hooks: an instance
/// that is heard is appended to `arrivals`.
void* PlaceInstance(WorldState& world, EntityIndex entity, ComponentStore& store, double expiry,
                    std::vector<Arrival>& arrivals);
/// Gives the entity, in the same way, the defaults of whatever `store` needs and it lacks.
/// One that was erased or ignored is kept after all.
void PlaceNeeds(WorldState& world, EntityIndex entity, const ComponentStore& store,
                std::vector<Arrival>& arrivals);

void RemoveComponent(WorldState& world, EntityIndex entity, ComponentStore& store);
/// `indices` ascend.
void RemoveInstances(WorldState& world, EntityIndex entity, ComponentStore& store,
                     std::span<const std::size_t> indices);
void ToggleComponent(WorldState& world, EntityIndex entity, ComponentStore& store, bool enabled);

}  // namespace warren::detail
