#pragma once

#include "spawning/prefab.h"

namespace warren::detail {

/// Spawns a prefab under `parent`, with its hooks and events, and returns its first entity, whose
/// handle is `reserved` unless that is null. Fails as by `WorldState::Fail`.
Result<Entity> Spawn(WorldState& world, Prefab& prefab, Entity parent, const Patch& parameters,
                     Entity reserved);

/// The same for a patch: a template's own, or one to apply to a new, empty entity.
Result<Entity> SpawnPatch(WorldState& world, const Patch& patch, Entity parent, Entity reserved);

/// Makes the root the prefab's one top entity, and spawns the rest under it.
Status SpawnAsRoot(WorldState& world, const Prefab& prefab);

}  // namespace warren::detail
