#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "spawning/rebase.h"
#include "warren/detail/world_image.h"

namespace warren::detail {

/// Ties the entities of a save to the world's templates as they are now.
class TemplateLink {
 public:
  /// Changes no entity. Warns of the templates that a delta needs and the world lacks.
  TemplateLink(WorldState& world, const WorldImage& image, Status& warnings);

  /// The most entities that `Apply` creates.
  std::size_t MostAdded() const;
  /// Gives the entities their origins and, in a delta, the templates' edits. It runs no hooks.
  /// `handles` is by number.
  void Apply(std::span<const Entity> handles);

 private:
  struct Source {
    /// Null when the world has no template of that name.
    std::unique_ptr<Prefab> saved = {};
    /// Empty when there is nothing to follow.
    std::optional<Rebase> rebase = {};
    /// Whether either version has several top entities.
    bool is_list = false;
  };

  WorldState& world_;
  const WorldImage& image_;
  /// Indexed as `ImageOrigin::source` is.
  std::vector<Source> sources_;
  /// By spawn and source, the numbers of the entities that have edits to follow.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> spawns_;
};

}  // namespace warren::detail
