#pragma once

#include <vector>

#include "lifecycle/editor.h"
#include "matching/names.h"
#include "spawning/template_library.h"

namespace warren::detail {

/// Spawns templates, with their hooks and events.
class Spawner {
 public:
  Spawner(Editor& editor, TemplateLibrary& templates, Names& names)
      : editor_(editor), templates_(templates), names_(names) {}

  /// Returns the first entity, whose handle is `reserved` unless that is null. Fails as by
  /// `Context::Fail`.
  Result<Entity> Spawn(WorldPrefab& prefab, Entity parent, const Patch& parameters,
                       Entity reserved);
  /// The same as `count` calls of that without parameters, unless there is no room for all.
  Result<std::vector<Entity>> SpawnMany(WorldPrefab& prefab, Entity parent, std::size_t count);
  /// As `Spawn`, for a patch: a template's own, or one to apply to a new, empty entity.
  Result<Entity> SpawnPatch(const Patch& patch, Entity parent, Entity reserved);
  /// Makes the root the prefab's one top entity, and spawns the rest under it.
  Status SpawnAsRoot(const WorldPrefab& prefab);

 private:
  Editor& editor_;
  TemplateLibrary& templates_;
  Names& names_;
  /// Kept between spawns, so that they allocate nothing.
  std::vector<Entity> handles_;
};

}  // namespace warren::detail
