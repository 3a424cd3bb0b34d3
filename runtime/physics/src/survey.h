#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "body_spec.h"
#include "faults.h"

namespace warren::physics {

/// Reads every body from the components. It does so in each update, so no kind of edit can be
/// missed.
class Survey {
 public:
  Survey(World& world, Faults& faults);

  /// The bodies that have no fault, in the world's visiting order. Valid until the next call.
  std::span<const BodySpec> Bodies();

 private:
  /// A descendant whose colliders belong to `owner`.
  struct Limb {
    Entity entity;
    Entity owner;
    Matrix4x4 into_owner;
  };

  void Visit(Entity entity, const RigidBody* body);
  /// These are false after a diagnostic. `into_owner` is null for the body's own entity.
  bool AddColliders(BodySpec& spec, Entity entity, const Matrix4x4* into_owner);
  template <class Collider>
  bool AddCollider(BodySpec& spec, Entity entity, const Matrix4x4* into_owner);
  bool SettleMass(BodySpec& spec);

  const World& world_;
  Faults& faults_;
  CachedQuery query_;
  /// The first `count_` are in use. One with a fault has a null entity.
  std::vector<BodySpec> specs_;
  std::size_t count_ = 0;
  std::vector<Limb> limbs_;
  std::unordered_map<Entity, std::size_t> owners_;
};

}  // namespace warren::physics
