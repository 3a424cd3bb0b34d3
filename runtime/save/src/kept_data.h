#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "store/journal.h"
#include "warren/detail/world_image.h"
#include "warren/extension.h"
#include "warren/function_ref.h"

namespace warren::detail {

class WorldState;

/// What loaded saves held that this world's schema or templates lack, for the next saves.
class KeptData : public Extension {
 public:
  explicit KeptData(World& world);
  /// Null for a world that has never been loaded into.
  static const KeptData* Of(const World& world);

  void OnCapture(std::any& state) override;
  void OnRestore(const std::any& state) override;

  /// `handles` is by number, and `delay` is added to the image's times.
  void Keep(WorldImage& image, std::span<const Entity> handles, double delay);
  /// Its nodes have their keys.
  void Keep(ImageSource& source);
  /// The event's entities, references and time are already the world's.
  void KeepEvent(const ImageEvent& event);
  void Clear();

  void AddTo(WorldImage& image, Entity entity) const {
    if (!data_->entities.empty()) AddKept(image, entity);
  }
  void AddTo(ImageSource& source) const;
  /// For an image that has all the rest.
  void AddToEvents(WorldImage& image) const;

 private:
  struct Kept {
    std::vector<OpaqueComponent> opaque = {};
    std::vector<Remainder> remainders = {};
    std::vector<Removal> removals = {};
  };
  using Owners = std::unordered_map<Entity, Kept>;
  struct Data {
    Owners entities;
    /// Of templates' nodes. Here an `Entity` is one of `Lineage`'s keys.
    Owners nodes;
    /// One with a `value` is pending in the world too, and its `time` is the last at which it can
    /// be.
    std::vector<ImageEvent> events;
    /// Those of the remainders.
    std::set<const TypeInfo*> types;
    std::size_t count_after_sweep = 0;
  };

  /// Moves the data to its owners, as `rename` calls those and their references.
  static void Take(UnknownData& unknown, FunctionRef<Entity(Entity)> rename, Owners& owners);
  void AddKept(WorldImage& image, Entity entity) const;
  /// Whether a later save can still have the event.
  bool MayBePending(const ImageEvent& event) const;
  void Sweep();
  /// Forgets the fields of the components that have been removed.
  void CatchUp();
  void Follow(const TypeInfo& type);
  /// Comes before any write, which a checkpoint must not see.
  void Unshare();

  WorldState& world_;
  std::shared_ptr<Data> data_ = std::make_shared<Data>();
  std::map<const TypeInfo*, Feed> removals_;
};

}  // namespace warren::detail
