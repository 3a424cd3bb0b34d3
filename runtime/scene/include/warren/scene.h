#pragma once

// The scene module: `warren::modules::scene()` gives a world the systems
// `warren::UpdateWorldMatrix` and `warren::CountDownLifetime`, and the stock templates.

#include "warren/commands.h"
#include "warren/detail/scene.module.h"
#include "warren/math.h"

namespace warren {

/// The matrix that the entity's `MatrixComponent` will hold, from the transforms as they are now.
/// An entity without one has its parent's, and a stale handle the identity.
Matrix4x4 ComputeWorldMatrix(const World& world, Entity entity);

/// As `World::SetParent`, and rewrites the transform so that the entity stays where it is in the
/// world. It gains a `ScaleComponent` if it needs one, and a mirror stays on its axis. Shear, which
/// a transform cannot hold, is lost. Fails, changing nothing, when the new parent is scaled to
/// nothing.
Status SetParentInPlace(World& world, Entity entity, Entity parent);
void SetParentInPlace(Commands& commands, Entity entity, Entity parent);

}  // namespace warren
