#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "warren/detail/save.module.h"
#include "warren/migration.h"
#include "warren/section.warren.h"
#include "warren/world.h"

namespace warren {

struct SaveOptions {
  /// Stores every value. Otherwise the save holds each entity's differences from its template, so
  /// that later edits to the template show through.
  bool snapshot = false;
  /// Saves only this entity and its descendants. Without it, the whole world is saved.
  std::optional<Entity> subtree = {};
  /// The game's own number for the meaning of its data, which a `Migration` is told.
  std::uint32_t game_version = 0;
};

struct LoadOptions {
  /// Adds what was saved as the last child of this entity. Without it, a save of a whole world
  /// replaces what the world holds, and a subtree goes under the root.
  std::optional<Entity> parent = {};
  /// The most that the file, and the values that it stands for, may each take.
  std::size_t max_bytes = std::size_t{1} << 31U;
  /// Called with every component and pending event, before the world changes.
  Migrate migrate = {};
};

/// Replaces the file atomically and durably: after a failure, or a crash, the old one is whole.
/// Like the rest, it may be called wherever structural calls may.
Status Save(const World& world, const std::string& path, const SaveOptions& options = {});
Result<std::string> SaveToMemory(const World& world, const SaveOptions& options = {});

/// Saves an entity and its descendants, and destroys them, for `LoadFromMemory` to bring back.
/// References and links to those with a `LastingName` are null meanwhile. A success has warnings
/// for any other reference that leads in or out. `options.subtree` is not used.
Result<std::string> Unload(World& world, Entity subtree, const SaveOptions& options = {});

/// Returns the top entity of what was loaded. A failure leaves the world unchanged. A success has
/// warnings for types, fields and templates that the world lacks, for values that are out of range,
/// and for entities that were matched to their template by a guess.
Result<Entity> Load(World& world, const std::string& path, const LoadOptions& options = {});
Result<Entity> LoadFromMemory(World& world, std::string_view bytes,
                              const LoadOptions& options = {});

}  // namespace warren
