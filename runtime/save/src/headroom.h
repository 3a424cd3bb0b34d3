#pragma once

#include <cstddef>

#include "warren/detail/world_image.h"

// A load cannot stop half-way, so it makes sure of its memory before it changes the world.
namespace warren::detail {

class WorldState;

/// Generous figures for all that is kept of an entity and a table, apart from components.
inline constexpr std::size_t kBytesPerEntity = 192;
inline constexpr std::size_t kBytesPerTable = 16384;

/// Whether so much can be allocated now. It touches none of the memory.
bool HasHeadroom(std::size_t bytes);

/// About the most that loading the image takes, apart from the rows of its tables and the edits
/// of its templates.
std::size_t BytesToRestore(WorldState& world, const WorldImage& image);

}  // namespace warren::detail
