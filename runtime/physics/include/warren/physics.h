#pragma once

// The physics module: `warren::modules::physics()` gives a world bodies, colliders, joints and
// characters, and the system `warren::StepPhysics`, which simulates them and raises the signals.
// On a network client, `warren::PredictCharacters` moves the characters that it owns.

#include "warren/collision_mesh.h"
#include "warren/detail/physics.module.h"
#include "warren/physics.warren.h"
#include "warren/physics_queries.h"
#include "warren/scene.h"
#include "warren/signals.h"

namespace warren {

/// Moves one character by `dt` seconds, as a step of `StepPhysics` does, while all else stands
/// still. It writes the entity's `CharacterController` and transform and nothing more, and raises
/// no signal. Call it from the host or an exclusive system.
Status StepCharacter(World& world, Entity character, float dt);

/// Gives the world a mesh that the game has made, for a `MeshCollider` to name as its model. It
/// replaces any of that name, and is not saved. A mesh that is malformed is refused.
Status AddCollisionMesh(World& world, CollisionMesh mesh);

}  // namespace warren
