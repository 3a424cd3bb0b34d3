#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "warren/detail/world_index.h"

namespace warren::detail {

class WorldState;

/// Destroys entities: at once, or at the end of a sync point.
class Destruction {
 public:
  explicit Destruction(WorldState& world) : world_(world) {}

  /// Runs the hooks of a living entity's subtree, and destroys it.
  void DestroyNow(EntityIndex top);

  /// Takes the entities out of the list.
  void Request(std::vector<Entity>& entities);
  bool AnyRequested() const { return !requested_.empty(); }
  bool IsRequested(Entity entity) const {
    return !requested_.empty() && IndexOf(entity) < generations_.size() &&
           generations_[IndexOf(entity)] == GenerationOf(entity);
  }
  void DestroyRequested();

  /// The nearest living ancestor of an entity that was destroyed while events were queued, or 0.
  EntityIndex LivingAncestorOf(Entity entity);
  /// Called when no events are queued.
  void ForgetDestroyed() {
    destroyed_.clear();
    sorted_ = 0;
  }

 private:
  WorldState& world_;
  std::vector<Entity> requested_;
  /// By slot, the generation whose destruction is requested, or 0.
  std::vector<std::uint16_t> generations_;
  /// The bits of each such entity, and of the parent of the subtree that it went with.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> destroyed_;
  std::size_t sorted_ = 0;
  std::vector<std::uint64_t*> walked_;
};

}  // namespace warren::detail
