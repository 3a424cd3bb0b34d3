#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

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
  /// What the image's entities need of one template.
  struct Need {
    /// Whether an excerpt will not do.
    bool whole = false;
    /// The node numbers of the entities, unless it is `whole`.
    std::vector<std::uint32_t> members = {};
    /// The keys of the bygone nodes that have an entity, and of those whose entity play destroyed.
    std::set<std::uint32_t> bygone = {};
    std::set<std::uint32_t> buried = {};
  };
  using Needs = std::unordered_map<const WorldPrefab*, Need>;

  Needs FindNeeds(EntityIndex top) const;
  bool MayExcerpt(const Prefab& current) const;
  /// Null when the template is to be saved whole.
  std::shared_ptr<Prefab> Excerpt(const WorldPrefab& current, const Need& need) const;
  void Tailor(const WorldPrefab& current, const Need& need);
  /// Its `prefab` is the current one, and its `node` is in what the image holds of that.
  Lineage::Meaning MeaningOf(std::uint32_t key) const;
  std::uint32_t SourceOf(const WorldPrefab& current);
  std::uint32_t SpawnOf(std::uint32_t spawn);

  WorldState& world_;
  WorldImage& image_;
  /// What the image holds of a template, if that is an excerpt or has bygone nodes.
  std::unordered_map<const WorldPrefab*, std::shared_ptr<Prefab>> tailored_;
  /// By key, the nodes of those that are excerpted, and the bygone ones.
  std::unordered_map<std::uint32_t, Lineage::Meaning> excerpted_;
  std::unordered_map<std::uint32_t, Lineage::Meaning> bygone_;
  std::unordered_map<const WorldPrefab*, std::uint32_t> sources_;
  std::unordered_map<std::uint32_t, std::uint32_t> spawns_;
  // An entity is usually of the same spawn as the one before.
  const WorldPrefab* last_prefab_ = nullptr;
  std::uint32_t last_spawn_ = 0;
  ImageOrigin last_;
};

}  // namespace warren::detail
