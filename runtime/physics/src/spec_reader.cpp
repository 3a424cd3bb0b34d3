#include "spec_reader.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warren::physics {
namespace {

// Past these, Bullet's single-precision arithmetic overflows, or it drops the body silently.
constexpr float kMinSize = 1e-3F;
constexpr float kMaxSize = 1e5F;
constexpr float kMaxDistance = 1e9F;
constexpr float kMinMass = 1e-6F;
constexpr float kMaxMass = 1e12F;
constexpr float kMaxCoefficient = 1e6F;

Vector3f Scaled(const Vector3f& v, const Vector3f& scale) {
  return {v.x * scale.x, v.y * scale.y, v.z * scale.z};
}

void Measure(const SphereCollider& sphere, const Vector3f& scale, Part& part) {
  const float radius = sphere.fRadius * std::max({scale.x, scale.y, scale.z});
  part.shape = Shape::kSphere;
  part.size = {radius, 0, radius};
}

void Measure(const BoxCollider& box, const Vector3f& scale, Part& part) {
  part.shape = Shape::kBox;
  part.size = Scaled(box.vExtents, scale);
}

void Measure(const CapsuleCollider& capsule, const Vector3f& scale, Part& part) {
  const float radius = capsule.fRadius * std::max(scale.x, scale.z);
  part.shape = Shape::kCapsule;
  part.size = {radius, capsule.fHeight * scale.y / 2, radius};
}

/// Null when there is none.
const char* ProblemWith(const Part& part) {
  if (!Within(part.size.x, kMinSize, kMaxSize) || !Within(part.size.z, kMinSize, kMaxSize) ||
      !Within(part.size.y, part.shape == Shape::kBox ? kMinSize : 0, kMaxSize)) {
    return "has a bad size, so its body is left out; keep radii and half sizes, once scaled, "
           "from 0.001 to 100000";
  }
  if (!Within(part.position, kMaxSize) || !std::isfinite(part.rotation.w)) {
    return "is badly placed, so its body is left out; keep its vCenter and transform finite, and "
           "within 100000 of the body";
  }
  const PhysicMaterial& material = part.material;
  const auto known = [](CombineMode mode) {
    return mode >= CombineMode_AVERAGE && mode <= CombineMode_MAX;
  };
  if (!Within(material.fDynamicFriction, 0, kMaxCoefficient) ||
      !Within(material.fStaticFriction, 0, kMaxCoefficient) ||
      !Within(material.fBounciness, 0, 1) || !known(material.eFrictionCombineMode) ||
      !known(material.eRestitutionCombineMode)) {
    return "has a bad material, so its body is left out; give frictions from 0 to 1e6, a "
           "bounciness from 0 to 1, and known combine modes";
  }
  return nullptr;
}

/// The nearest holder of a `RigidBody` that the entity moves with, or null.
Entity CarrierOf(const World& world, Entity entity, Matrix4x4& into_owner) {
  for (; entity && Enabled<RigidBody>(world, entity) == nullptr; entity = world.Parent(entity)) {
    if (Enabled<MatrixComponent>(world, entity) == nullptr) continue;
    const auto* local = Enabled<TransformComponent>(world, entity);
    if (local == nullptr || !local->bInheritFromParent) return {};
    into_owner = into_owner * Compose(ScaleOf(world, entity), local->rotation, local->position);
  }
  return entity;
}

Motion MotionOf(const World& world, Entity entity, const RigidBody* body) {
  if (body == nullptr || (!body->bDynamic && !body->bKinematic)) return Motion::kStatic;
  const bool movable = Enabled<TransformComponent>(world, entity) != nullptr &&
                       Enabled<MatrixComponent>(world, entity) != nullptr;
  const bool follows = body->bKinematic || world.GetRuntimeData<RigidBody>(entity)->remote;
  return movable && !follows ? Motion::kDynamic : Motion::kKinematic;
}

bool IsSound(const Decomposition& placement) {
  const Vector3f& scale = placement.scale;
  return Within(placement.position, kMaxDistance) && std::isfinite(placement.rotation.w) &&
         std::isnormal(scale.x * scale.y * scale.z);
}

}  // namespace

float VolumeOf(const Part& part) {
  const Vector3f& size = part.size;
  if (part.shape == Shape::kBox) return 8 * size.x * size.y * size.z;
  return std::numbers::pi_v<float> * size.x * size.x * (size.x * 4 / 3 + size.y * 2);
}

Entity OwnerOf(const World& world, Entity entity) {
  if (world.IsEnabled<RigidBody>(entity)) return entity;
  if (!world.IsEnabled<SphereCollider>(entity) && !world.IsEnabled<BoxCollider>(entity) &&
      !world.IsEnabled<CapsuleCollider>(entity)) {
    return {};
  }
  Matrix4x4 into_carrier;
  const Entity carrier = CarrierOf(world, entity, into_carrier);
  return carrier ? carrier : entity;
}

void SpecReader::Refuse(const BodySpec& spec, std::string_view code, Entity entity,
                        std::string_view component, std::string_view problem) {
  faults_.Report(code, entity, component, problem);
  refused_[spec.entity].emplace_back(entity, code);
}

template <class Collider>
bool SpecReader::AddCollider(BodySpec& spec, Entity entity, const Matrix4x4* into_owner) {
  const auto* collider = Enabled<Collider>(world_, entity);
  if (collider == nullptr) return true;
  Vector3f scale = spec.placement.scale;
  Part part = {.entity = entity, .material = collider->material};
  if (into_owner == nullptr) {
    part.position = Scaled(collider->vCenter, scale);
  } else {
    const Matrix4x4 matrix = *into_owner * Compose(scale, {}, {});
    const Decomposition local = Decompose(matrix);
    part.position = collider->vCenter * matrix;
    part.rotation = local.rotation;
    scale = local.scale;
  }
  Measure(*collider, {std::abs(scale.x), scale.y, scale.z}, part);
  if (const char* problem = ProblemWith(part)) {
    Refuse(spec, Code::kBadCollider, entity, TypeOf<Collider>().name, problem);
    return false;
  }
  (collider->bIsTrigger ? spec.triggers : spec.solids).push_back(part);
  return true;
}

bool SpecReader::AddColliders(BodySpec& spec, Entity entity, const Matrix4x4* into_owner) {
  return AddCollider<SphereCollider>(spec, entity, into_owner) &&
         AddCollider<BoxCollider>(spec, entity, into_owner) &&
         AddCollider<CapsuleCollider>(spec, entity, into_owner);
}

bool SpecReader::SettleMass(BodySpec& spec) {
  RigidBody& body = spec.settings;
  if (body.fDensity > 0 && !spec.solids.empty()) {
    body.fMass = 0;
    for (const Part& part : spec.solids) body.fMass += body.fDensity * VolumeOf(part);
  }
  const char* problem = nullptr;
  if (!Within(body.fMass, kMinMass, kMaxMass) || !Within(body.fDensity, 0, kMaxMass)) {
    problem =
        "has a bad mass, so it is left out; make fMass, or fDensity times the volume, from "
        "1e-6 to 1e12, or set bDynamic to false";
  } else if (!Within(body.fLinearDamping, 0, kMaxCoefficient) ||
             !Within(body.fAngularDamping, 0, kMaxCoefficient)) {
    problem = "has a bad damping, so it is left out; give one from 0 to 1e6";
  }
  if (problem != nullptr) Refuse(spec, Code::kBadBody, spec.entity, "RigidBody", problem);
  return problem == nullptr;
}

bool SpecReader::Read(Entity entity, std::span<const Entity> limbs, BodySpec& spec) {
  Forget(entity);
  const auto* body = Enabled<RigidBody>(world_, entity);
  const auto* masks = Enabled<CollisionMasks>(world_, entity);
  spec.entity = entity;
  spec.motion = MotionOf(world_, entity, body);
  spec.settings = spec.motion == Motion::kDynamic ? *body : RigidBody();
  spec.masks = masks != nullptr ? *masks : CollisionMasks();
  // Bodies that are awake often come in the same order as last time, and some lie still.
  if (const Matrix4x4 matrix = ComputeWorldMatrix(world_, entity); matrix != spec.matrix) {
    spec.matrix = matrix;
    spec.placement = Decompose(matrix);
  }
  spec.solids.clear();
  spec.triggers.clear();
  if (!IsSound(spec.placement)) {
    Refuse(spec, Code::kBadPlace, entity, "transform",
           "is not finite, is scaled to nothing or is more than 1e9 from the origin, so "
           "its body is left out; correct it, or destroy what has left the level");
    return false;
  }
  if (!AddColliders(spec, entity, nullptr)) return false;
  bool sound = true;
  for (const Entity limb : limbs) {
    Matrix4x4 into_owner;
    CarrierOf(world_, limb, into_owner);
    sound = AddColliders(spec, limb, &into_owner) && sound;
  }
  return sound && SettleMass(spec);
}

void SpecReader::Forget(Entity entity) {
  if (!refused_.empty()) refused_.erase(entity);
}

void SpecReader::RenewFaults() {
  for (const auto& [body, faults] : refused_) {
    for (const auto& [entity, code] : faults) faults_.Renew(code, entity);
  }
}

}  // namespace warren::physics
