#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "storage/component_store.h"
#include "warren/components.warren.h"
#include "warren/detail/world_image.h"

namespace warren::detail {

class WorldState;

/// Computes the world matrix of each entity that has just come to have both a transform and a
/// matrix, before any handler or system reads it. That cannot be done at once, because the game
/// often writes the transform next. It acts only while the scene module's system is enabled.
class NewMatrices {
 public:
  explicit NewMatrices(WorldState& world);

  /// Called once the world has its systems. From then on the storage lists what gains a component.
  void Watch();
  /// Lists entities whose rows were made in bulk, with these components among them.
  void NoteSpawn(std::span<ComponentStore* const> stores, std::span<const Entity> entities) {
    if (matrices_.gains != nullptr && std::count(stores.begin(), stores.end(), &matrices_) != 0) {
      listed_.insert(listed_.end(), entities.begin(), entities.end());
    }
  }

  /// For handlers: computes those that have not been. Handlers may move them, so they stay listed.
  void Draft() {
    if (drafted_ != listed_.size()) Compute(std::span(listed_).subspan(drafted_));
    drafted_ = listed_.size();
  }
  /// For systems: computes them all, and empties the list.
  void Finish() {
    if (!listed_.empty()) Compute(listed_);
    Clear();
  }
  void Clear() {
    listed_.clear();
    drafted_ = 0;
  }

  /// These carry the list through the save of a whole world, which so keeps its future.
  void AddTo(WorldImage& image) const;
  void Restore(const PendingMatrices& saved);

 private:
  bool IsComputed(Entity entity) const;
  void Compute(std::span<const Entity> entities);
  Matrix4x4 Place(EntityIndex entity, const TransformComponent& transform,
                  const Matrix4x4& space) const;
  /// The matrix that the entity's children are relative to, from the transforms as they are now.
  /// The reference lasts until the next call.
  const Matrix4x4& SpaceOf(EntityIndex entity);

  WorldState& world_;
  ComponentStore& transforms_;
  ComponentStore& scales_;
  ComponentStore& matrices_;
  /// Some may be there twice, have been destroyed or lack a component.
  std::vector<Entity> listed_;
  /// How many of the first have been drafted.
  std::size_t drafted_ = 0;

  // What `SpaceOf` has worked out during one `Compute`, so that a deep tree takes linear time.
  struct Space {
    EntityIndex entity;
    Matrix4x4 matrix;
  };
  /// The first is the identity, which is above the root.
  std::vector<Space> spaces_ = {{0, {}}};
  /// By slot, an index into `spaces_`; or 0.
  std::vector<std::uint32_t> space_of_;
  std::vector<EntityIndex> path_;
};

}  // namespace warren::detail
