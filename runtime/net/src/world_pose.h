#pragma once

#include "warren/components.warren.h"
#include "warren/math.h"
#include "warren/world.h"

namespace warren::net {

template <class T>
const T* EnabledOn(const World& world, Entity entity) {
  const T* component = world.Get<T>(entity);
  return component != nullptr && world.IsEnabled<T>(entity) ? component : nullptr;
}

/// An entity's world matrix, from what `pose(entity, transform)` makes of each transform on the way
/// up. It is the scene module's, for an entity that has a matrix. For one that has none, every
/// transform counts.
template <class Pose>
Matrix4x4 WorldMatrixOf(const World& world, Entity entity, const Pose& pose) {
  const bool in_scene = world.IsEnabled<MatrixComponent>(entity);
  Matrix4x4 matrix;
  for (; entity; entity = world.Parent(entity)) {
    const auto* stored = EnabledOn<MatrixComponent>(world, entity);
    const auto* transform = EnabledOn<TransformComponent>(world, entity);
    if (stored != nullptr && transform == nullptr) return matrix * stored->matrix;
    if (transform == nullptr || (in_scene && stored == nullptr)) continue;
    const auto* scale = EnabledOn<ScaleComponent>(world, entity);
    const TransformComponent posed = pose(entity, *transform);
    matrix = matrix * Compose(scale != nullptr ? scale->scale : Vector3f{1, 1, 1}, posed.rotation,
                              posed.position);
    if (!posed.bInheritFromParent) break;
  }
  return matrix;
}

}  // namespace warren::net
