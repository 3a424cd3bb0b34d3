#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "storage/component_store.h"
#include "warren/detail/world_image.h"
#include "warren/function_ref.h"

namespace warren::detail {

class WorldState;
struct Prefab;

/// What loaded saves held that this world's schema or templates lack, for the next saves.
class KeptData {
 public:
  explicit KeptData(WorldState& world) : world_(world) {}

  /// `handles` is by number, and `delay` is added to the image's times.
  void Keep(WorldImage& image, std::span<const Entity> handles, double delay);
  /// `saved` is the image as a prefab, whose nodes have their keys.
  void Keep(ImageTemplate& image, const Prefab& saved);
  /// The event's entities, references and time are already the world's.
  void KeepEvent(const ImageEvent& event);
  /// Called as a component is removed.
  void Forget(Entity entity, const ComponentStore& store);
  void Clear();

  void AddTo(WorldImage& image, Entity entity) const {
    if (!entities_.empty()) AddKept(image, entity);
  }
  void AddTo(ImageTemplate& image, const Prefab& prefab) const;
  /// For an image that has all the rest.
  void AddToEvents(WorldImage& image) const;

 private:
  struct Kept {
    std::vector<OpaqueComponent> opaque = {};
    std::vector<Remainder> remainders = {};
    std::vector<Removal> removals = {};
  };
  using Owners = std::unordered_map<Entity, Kept>;

  /// Moves what the tree has to its owners, as `rename` calls those and their references.
  static void Take(ImageTree& tree, FunctionRef<Entity(Entity)> rename, Owners& owners);
  void AddKept(WorldImage& image, Entity entity) const;
  /// Whether a later save can still have the event.
  bool MayBePending(const ImageEvent& event) const;
  void Sweep();

  WorldState& world_;
  Owners entities_;
  /// Of templates' nodes. Here an `Entity` is one of `Lineage`'s keys.
  Owners nodes_;
  /// One with a `value` is pending in the world too, and its `time` is the last at which it can be.
  std::vector<ImageEvent> events_;
  std::size_t count_after_sweep_ = 0;
};

}  // namespace warren::detail
