#include "survey.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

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
Entity OwnerOf(const World& world, Entity entity, Matrix4x4& into_owner) {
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

Survey::Survey(World& world, Faults& faults)
    : world_(world),
      faults_(faults),
      query_(*world.CreateQuery(
          QueryFilter().Any<RigidBody, SphereCollider, BoxCollider, CapsuleCollider>())) {}

template <class Collider>
bool Survey::AddCollider(BodySpec& spec, Entity entity, const Matrix4x4* into_owner) {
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
    faults_.Report(Code::kBadCollider, entity, TypeOf<Collider>().name, problem);
    return false;
  }
  (collider->bIsTrigger ? spec.triggers : spec.solids).push_back(part);
  return true;
}

bool Survey::AddColliders(BodySpec& spec, Entity entity, const Matrix4x4* into_owner) {
  return AddCollider<SphereCollider>(spec, entity, into_owner) &&
         AddCollider<BoxCollider>(spec, entity, into_owner) &&
         AddCollider<CapsuleCollider>(spec, entity, into_owner);
}

void Survey::Visit(Entity entity, const RigidBody* body) {
  if (body == nullptr) {
    Matrix4x4 into_owner;
    const Entity owner = OwnerOf(world_, entity, into_owner);
    if (owner) return limbs_.push_back({entity, owner, into_owner});
  }
  if (count_ == specs_.size()) specs_.emplace_back();
  BodySpec& spec = specs_[count_];
  const auto* masks = Enabled<CollisionMasks>(world_, entity);
  spec.entity = entity;
  spec.motion = MotionOf(world_, entity, body);
  spec.settings = spec.motion == Motion::kDynamic ? *body : RigidBody();
  spec.masks = masks != nullptr ? *masks : CollisionMasks();
  // Most bodies lie still, and come in the same order as last time.
  if (const Matrix4x4 matrix = ComputeWorldMatrix(world_, entity); matrix != spec.matrix) {
    spec.matrix = matrix;
    spec.placement = Decompose(matrix);
  }
  spec.solids.clear();
  spec.triggers.clear();
  if (!IsSound(spec.placement)) {
    faults_.Report(Code::kBadPlace, entity, "transform",
                   "is not finite, is scaled to nothing or is more than 1e9 from the origin, so "
                   "its body is left out; correct it, or destroy what has left the level");
  } else if (AddColliders(spec, entity, nullptr)) {
    ++count_;
  }
}

bool Survey::SettleMass(BodySpec& spec) {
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
  if (problem != nullptr) faults_.Report(Code::kBadBody, spec.entity, "RigidBody", problem);
  return problem == nullptr;
}

std::span<const BodySpec> Survey::Bodies() {
  count_ = 0;
  limbs_.clear();
  query_.ForEach([&](const QueryRow& row) { Visit(row.GetEntity(), row.Get<RigidBody>()); });

  owners_.clear();
  for (const Limb& limb : limbs_) owners_.try_emplace(limb.owner, count_);
  for (std::size_t i = 0; i < count_ && !owners_.empty(); ++i) {
    if (const auto owner = owners_.find(specs_[i].entity); owner != owners_.end())
      owner->second = i;
  }
  for (const Limb& limb : limbs_) {
    const std::size_t index = owners_[limb.owner];
    if (index != count_ && !AddColliders(specs_[index], limb.entity, &limb.into_owner)) {
      specs_[index].entity = {};
    }
  }

  std::size_t kept = 0;
  for (std::size_t i = 0; i < count_; ++i) {
    if (!specs_[i].entity || !SettleMass(specs_[i])) continue;
    if (kept != i) std::swap(specs_[kept], specs_[i]);
    ++kept;
  }
  return {specs_.data(), kept};
}

}  // namespace warren::physics
