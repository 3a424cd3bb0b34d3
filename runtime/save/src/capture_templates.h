#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "spawning/lineage.h"
#include "store/entities.h"
#include "warren/detail/world_image.h"

namespace warren::detail {

class WorldState;

/// Adds to an image the templates that its entities came from, as those are met.
class TemplateCapturer {
 public:
  TemplateCapturer(WorldState& world, WorldImage& image, EntityIndex top);

  ImageOrigin Add(const Origin& origin);

 private:
  void RecallBygones(EntityIndex top);
  /// Its `prefab` is the current one, even for a bygone node.
  Lineage::Meaning MeaningOf(std::uint32_t key) const;
  std::uint32_t SourceOf(const Prefab& current);
  std::uint32_t SpawnOf(std::uint32_t spawn);

  WorldState& world_;
  WorldImage& image_;
  /// The templates that have bygone nodes in the image, with those. The image points into them.
  using Recalled = std::unordered_map<const Prefab*, std::unique_ptr<Prefab>>;
  std::shared_ptr<Recalled> recalled_;
  std::unordered_map<std::uint32_t, Lineage::Meaning> bygone_;
  std::unordered_map<const Prefab*, std::uint32_t> sources_;
  std::unordered_map<std::uint32_t, std::uint32_t> spawns_;
  /// The template of the top entity, if the image holds only a part of its spawn.
  const Prefab* partial_ = nullptr;
  // An entity is usually of the same spawn as the one before.
  const Prefab* last_prefab_ = nullptr;
  std::uint32_t last_spawn_ = 0;
  ImageOrigin last_;
};

}  // namespace warren::detail
