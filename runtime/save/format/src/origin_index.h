#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "warren/detail/world_image.h"

namespace warren::detail::save {

/// Finds entities by the template nodes that they were made from. A node's *id* counts, from 1,
/// through all of an image's templates; 0 is none.
class OriginIndex {
 public:
  explicit OriginIndex(const WorldImage& image);

  std::size_t IdCount() const { return firsts_.back() + 1; }
  /// `source` indexes the image's templates.
  std::uint32_t IdOf(std::size_t source, std::uint32_t node) const {
    return firsts_[source] + node;
  }
  std::uint32_t IdOf(std::uint32_t entity) const {
    const ImageOrigin& origin = image_.origins[entity];
    return origin.source != 0 ? IdOf(origin.source - 1, origin.node) : 0;
  }
  std::span<const std::uint32_t> EntitiesOf(std::uint32_t id);
  /// The entity that was made from `node` when `entity` was spawned, or 0.
  std::uint32_t SpawnedWith(std::uint32_t entity, std::uint64_t node);

 private:
  const WorldImage& image_;
  /// For each template, the id before its first.
  std::vector<std::uint32_t> firsts_ = {0};
  // These are made when first needed.
  std::vector<std::vector<std::uint32_t>> entities_;
  std::unordered_map<std::uint64_t, std::uint32_t> by_spawn_and_id_;
};

}  // namespace warren::detail::save
