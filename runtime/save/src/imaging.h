#pragma once

#include "warren/detail/world_image.h"
#include "warren/function_ref.h"
#include "warren/world.h"

// Takes a world apart and puts it together again, for saves.
namespace warren::detail {

/// The diagnostics of taking a world apart. docs/errors/ explains each.
struct SaveCode {
  static constexpr std::string_view kTemplateGone = "W0505";
  static constexpr std::string_view kCommandsNotSaved = "W0506";
  static constexpr std::string_view kGuessedMatch = "W0507";
  static constexpr std::string_view kCutReference = "W0512";
};

/// Runs a step that changes no world, and returns whether it had the memory that it asked for.
bool FitsInMemory(FunctionRef<void()> step);
Diagnostic OutOfMemory();

enum class Imaging : std::uint8_t {
  kDelta,
  kSnapshot,
  /// A snapshot for a recording. It also has the entities that are not persisted, and the
  /// `transient` components of all but the root.
  kEverything,
};

/// An image of `top`'s subtree. It points into the world, so it lasts as long as a pointer to a
/// component.
Result<WorldImage> CaptureImage(const World& world, Entity top, Imaging imaging);

/// Destroys a subtree that has been saved, so that references to its named entities await them.
Status UnloadSubtree(World& world, Entity top);

/// Builds an image that was read from a save, moving from its values, and returns its top entity.
/// Without a `parent`, the image of a whole world replaces what the world holds, and any other
/// goes under the root.
Result<Entity> RestoreImage(World& world, WorldImage& image, std::optional<Entity> parent);

}  // namespace warren::detail
