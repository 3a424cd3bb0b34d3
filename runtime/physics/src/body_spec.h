#pragma once

#include <cstdint>
#include <vector>

#include "warren/physics.h"

namespace warren::physics {

enum class Shape : std::uint8_t { kSphere, kBox, kCapsule };
enum class Motion : std::uint8_t { kStatic, kKinematic, kDynamic };

/// One collider, with all scales applied, placed in the unscaled frame of its body's entity.
struct Part {
  Entity entity = {};
  Shape shape = Shape::kSphere;
  /// A box's half sizes. Otherwise the radius in `x` and `z`, and in `y` half of a capsule's
  /// cylinder, or 0.
  Vector3f size = {};
  Vector3f position = {};
  Quaternionf rotation = {};
  PhysicMaterial material = {};
};

/// What the components say of one body. Every number in it is fit for Bullet.
struct BodySpec {
  Entity entity = {};
  Motion motion = Motion::kStatic;
  /// With the mass that its density gives. Its velocities and loads are as yet unchecked.
  RigidBody settings = {};
  CollisionMasks masks = {};
  Matrix4x4 matrix = {};
  Decomposition placement = {{1, 1, 1}, {}, {}};
  std::vector<Part> solids = {};
  std::vector<Part> triggers = {};
};

float VolumeOf(const Part& part);

template <class T>
const T* Enabled(const World& world, Entity entity) {
  const T* component = world.Get<T>(entity);
  return component != nullptr && world.IsEnabled<T>(entity) ? component : nullptr;
}

inline Vector3f ScaleOf(const World& world, Entity entity) {
  const auto* scale = Enabled<ScaleComponent>(world, entity);
  return scale != nullptr ? scale->scale : Vector3f{1, 1, 1};
}

}  // namespace warren::physics
