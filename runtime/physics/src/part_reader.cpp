#include "part_reader.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "faults.h"

namespace warren::physics {
namespace {

template <class Collider>
void MeasureRound(Shape shape, const Collider& collider, const Vector3f& scale, Part& part) {
  const float radius = collider.fRadius * std::max(std::abs(scale.x), scale.z);
  part.shape = shape;
  part.size = {radius, collider.fHeight * scale.y / 2, radius};
}

bool HasSoundForm(const Part& part) {
  const Vector3f scale = {std::abs(part.size.x), part.size.y, part.size.z};
  const Vector3f half = Scaled(part.form->high - part.form->low, scale) / 2;
  const auto [least, most] = std::minmax({half.x, half.y, half.z});
  return std::min({scale.x, scale.y, scale.z}) > 0 &&
         Within(Scaled(part.form->low, scale), kMaxSize) &&
         Within(Scaled(part.form->high, scale), kMaxSize) &&
         (part.shape == Shape::kHull ? least : most) >= kMinSize;
}

}  // namespace

void Measure(const SphereCollider& sphere, const Vector3f& scale, Part& part) {
  const float radius = sphere.fRadius * std::max({std::abs(scale.x), scale.y, scale.z});
  part.shape = Shape::kSphere;
  part.size = {radius, 0, radius};
}

void Measure(const BoxCollider& box, const Vector3f& scale, Part& part) {
  part.shape = Shape::kBox;
  part.size = Scaled(box.vExtents, {std::abs(scale.x), scale.y, scale.z});
}

void Measure(const CapsuleCollider& capsule, const Vector3f& scale, Part& part) {
  MeasureRound(Shape::kCapsule, capsule, scale, part);
}

void Measure(const CylinderCollider& cylinder, const Vector3f& scale, Part& part) {
  MeasureRound(Shape::kCylinder, cylinder, scale, part);
}

void Measure(const ConeCollider& cone, const Vector3f& scale, Part& part) {
  MeasureRound(Shape::kCone, cone, scale, part);
}

void Measure(const MeshCollider& mesh, const Vector3f& scale, Part& part) {
  part.shape = mesh.bConvex ? Shape::kHull : Shape::kTriangles;
  part.size = scale * mesh.fMeshScale;
}

void Measure(const HeightFieldCollider& field, const Vector3f& scale, Part& part) {
  part.shape = Shape::kTriangles;
  part.size = Scaled({field.fColumnScale, field.fHeightScale, field.fRowScale}, scale);
  // Only the entity's scale may mirror it.
  if (field.fColumnScale < 0) part.size.x = 0;
}

bool HasSoundSize(const Part& part) {
  if (part.form != nullptr) return HasSoundForm(part);
  const bool round_ends = part.shape == Shape::kSphere || part.shape == Shape::kCapsule;
  return Within(part.size.x, kMinSize, kMaxSize) && Within(part.size.z, kMinSize, kMaxSize) &&
         Within(part.size.y, round_ends ? 0 : kMinSize, kMaxSize);
}

const char* ProblemWith(const Part& part) {
  constexpr float kMaxFriction = 1e6F;
  if (!HasSoundSize(part)) {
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
  if (!Within(material.fDynamicFriction, 0, kMaxFriction) ||
      !Within(material.fStaticFriction, 0, kMaxFriction) || !Within(material.fBounciness, 0, 1) ||
      !known(material.eFrictionCombineMode) || !known(material.eRestitutionCombineMode)) {
    return "has a bad material, so its body is left out; give frictions from 0 to 1e6, a "
           "bounciness from 0 to 1, and known combine modes";
  }
  return nullptr;
}

double VolumeOf(const Part& part) {
  const double x = part.size.x;
  const double y = part.size.y;
  const double disc = std::numbers::pi * x * x;
  switch (part.shape) {
    case Shape::kBox:
      return 8 * x * y * part.size.z;
    case Shape::kCylinder:
      return disc * 2 * y;
    case Shape::kCone:
      return disc * 2 * y / 3;
    case Shape::kHull:
    case Shape::kTriangles:
      return part.form->volume * std::abs(x * y * part.size.z);
    default:
      return disc * (x * 4 / 3 + y * 2);
  }
}

void AddTo(Digest& digest, const Part& part) {
  digest.Add(part.shape, part.size, part.position, part.rotation, part.material);
  if (part.form != nullptr) digest.Add(part.form->digest);
}

}  // namespace warren::physics
