#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "body_spec.h"
#include "faults.h"

namespace warren::physics {

/// The entity of the body that this one is or has colliders in; or null. One whose owner is an
/// ancestor is a limb of that body.
Entity OwnerOf(const World& world, Entity entity);

/// Reads and checks the components of one body at a time.
class SpecReader {
 public:
  SpecReader(const World& world, Faults& faults) : world_(world), faults_(faults) {}

  /// Overwrites `spec`. False when the body has a fault, which lasts until it is read again or
  /// forgotten.
  bool Read(Entity entity, std::span<const Entity> limbs, BodySpec& spec);
  void Forget(Entity entity);
  /// Call it in each update, so that no lasting fault is reported twice.
  void RenewFaults();

 private:
  /// These are false after a diagnostic. `into_owner` is null for the body's own entity.
  bool AddColliders(BodySpec& spec, Entity entity, const Matrix4x4* into_owner);
  template <class Collider>
  bool AddCollider(BodySpec& spec, Entity entity, const Matrix4x4* into_owner);
  bool SettleMass(BodySpec& spec);
  void Refuse(const BodySpec& spec, std::string_view code, Entity entity,
              std::string_view component, std::string_view problem);

  const World& world_;
  Faults& faults_;
  /// For each body that is left out, the entities at fault and their codes.
  std::unordered_map<Entity, std::vector<std::pair<Entity, std::string_view>>> refused_;
};

}  // namespace warren::physics
