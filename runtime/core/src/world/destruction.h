#pragma once

#include <cstdint>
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

  /// Rises with each destruction that queued events may need to know of.
  std::uint64_t Epoch() const { return epoch_; }
  /// For an event that was sent at `epoch` to an entity which has been destroyed since, the nearest
  /// living ancestor. It is 0 when the entity was already gone.
  EntityIndex LivingAncestorOf(Entity entity, std::uint64_t epoch);
  /// Called when no events are queued.
  void ForgetDestroyed() {
    destroyed_.clear();
    sorted_ = 0;
  }

 private:
  struct Destroyed {
    Entity entity;
    /// The parent of the subtree that it went with.
    Entity above;
    std::uint64_t epoch;
  };

  WorldState& world_;
  std::vector<Entity> requested_;
  /// By slot, the generation whose destruction is requested, or 0.
  std::vector<std::uint16_t> generations_;
  /// Those that went while events were queued.
  std::vector<Destroyed> destroyed_;
  std::size_t sorted_ = 0;
  std::vector<Destroyed*> walked_;
  std::uint64_t epoch_ = 0;
};

}  // namespace warren::detail
