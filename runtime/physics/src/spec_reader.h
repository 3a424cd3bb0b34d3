#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "body_spec.h"
#include "faults.h"
#include "form_library.h"

namespace warren::physics {

/// The entity of the body that this one is or has colliders or joints in; or null. One whose owner
/// is an ancestor is a limb of that body.
Entity OwnerOf(const World& world, Entity entity);
/// The nearest of the `Carriers` that the entity moves with, or null. Multiplies `into_carrier` by
/// the transforms on the way.
Entity CarrierOf(const World& world, Entity entity, Matrix4x4& into_carrier);
/// The matrix that takes its transform into the world.
Matrix4x4 SpaceOf(const World& world, Entity entity);
/// Null when there is none.
const char* ProblemWith(const CharacterController& character);

/// Reads and checks the components of one body at a time.
class SpecReader {
 public:
  explicit SpecReader(const World& world) : world_(world), forms_(world) {}

  /// Overwrites `spec`. False when a fault leaves the body out. A fault lasts until the body is
  /// read again or forgotten.
  bool Read(Entity entity, std::span<const Entity> limbs, BodySpec& spec);
  void Forget(Entity entity);
  /// Reports every fault that lasts.
  void Report(Faults& faults) const;
  FormLibrary& Forms() { return forms_; }

 private:
  /// Where an entity of the body lies in its unscaled frame.
  struct Site {
    Entity entity;
    Matrix4x4 matrix;
    Quaternionf rotation;
    Vector3f scale;
  };
  struct Refusal {
    std::string_view code;
    Entity entity;
    std::string_view component;
    std::string problem;
  };

  /// These are false after a diagnostic.
  bool AddFittings(BodySpec& spec, const Site& site);
  template <class Collider>
  bool AddCollider(BodySpec& spec, const Site& site);
  bool SettleMass(BodySpec& spec);
  /// A fault here leaves the body in.
  template <class Joint>
  void AddJoint(BodySpec& spec, const Site& site);
  void AddCharacter(BodySpec& spec);
  void Refuse(const BodySpec& spec, Refusal refusal);

  const World& world_;
  FormLibrary forms_;
  /// By the bits of the body's entity.
  std::map<std::uint64_t, std::vector<Refusal>> refused_;
};

}  // namespace warren::physics
