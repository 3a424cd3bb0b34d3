#pragma once

#include <span>

#include "engine.h"

// Writes into the components where the engine has put things.
namespace warren::physics {

/// Writes the transforms and velocities, parents first.
void StoreMovements(World& world, Engine& engine, std::span<const Movement> movements);

/// Takes one step of a body that has a `character`, and writes its controller and transform.
/// Returns where it now is in the world.
Vector3f WalkCharacter(World& world, const Engine& engine, Entity entity, const Vector3f& gravity,
                       float seconds);

}  // namespace warren::physics
