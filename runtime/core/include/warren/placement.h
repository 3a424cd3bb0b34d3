#pragma once

#include "warren/components.warren.h"
#include "warren/math.h"
#include "warren/world.h"

// Where an entity is, as modules work it out from its components.
namespace warren {

/// Null when the component is absent or disabled.
template <class T>
const T* Enabled(const World& world, Entity entity) {
  const T* component = world.Get<T>(entity);
  return component != nullptr && world.IsEnabled<T>(entity) ? component : nullptr;
}

inline Vector3f ScaleOf(const World& world, Entity entity) {
  const auto* scale = Enabled<ScaleComponent>(world, entity);
  return scale != nullptr ? scale->scale : Vector3f{1, 1, 1};
}

inline Vector3f Scaled(const Vector3f& v, const Vector3f& by) {
  return {v.x * by.x, v.y * by.y, v.z * by.z};
}

/// An entity's world matrix, from what `pose(entity, transform)` makes of each transform on the way
/// up. With `in_scene`, only the entities that have a matrix count, as in the scene module.
template <class Pose>
Matrix4x4 ComposeUpwards(const World& world, Entity entity, bool in_scene, const Pose& pose) {
  Matrix4x4 matrix;
  for (; entity; entity = world.Parent(entity)) {
    const auto* stored = Enabled<MatrixComponent>(world, entity);
    const auto* transform = Enabled<TransformComponent>(world, entity);
    if (stored != nullptr && transform == nullptr) return matrix * stored->matrix;
    if (transform == nullptr || (in_scene && stored == nullptr)) continue;
    const TransformComponent posed = pose(entity, *transform);
    matrix = matrix * Compose(ScaleOf(world, entity), posed.rotation, posed.position);
    if (!posed.bInheritFromParent) break;
  }
  return matrix;
}

}  // namespace warren
