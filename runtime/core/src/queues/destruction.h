#pragma once

#include <cstdint>
#include <vector>

#include "store/storage.h"

namespace warren::detail {

/// The entities that are to be destroyed at the end of a sync point, and those that have gone while
/// events were queued.
class Destruction {
 public:
  struct Destroyed {
    Entity entity;
    /// The parent of the subtree that it went with.
    Entity above;
    std::uint64_t epoch;
  };
  struct Copy {
    std::vector<Entity> requested;
    std::vector<Destroyed> destroyed;
    std::uint64_t epoch = 0;
  };

  explicit Destruction(Storage& storage) : storage_(storage) {}

  /// Takes the entities out of the list.
  void Request(std::vector<Entity>& entities);
  bool AnyRequested() const { return !requested_.empty(); }
  bool IsRequested(Entity entity) const {
    return !requested_.empty() && IndexOf(entity) < generations_.size() &&
           generations_[IndexOf(entity)] == GenerationOf(entity);
  }
  /// Calls `destroy` for each that still exists.
  void TakeRequests(FunctionRef<void(EntityIndex)> destroy);

  /// Called before a subtree, which is listed children first, is destroyed while events are queued.
  void Remember(std::span<const EntityIndex> subtree);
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

  void Clear();
  void Capture(Copy& copy) const;
  void Restore(const Copy& copy);

 private:
  void Mark(Entity entity);

  Storage& storage_;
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
