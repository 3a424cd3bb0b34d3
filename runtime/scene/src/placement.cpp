#include <optional>
#include <vector>

#include "warren/components.warren.h"
#include "warren/detail/errors.h"
#include "warren/scene.h"

namespace warren {
namespace {

constexpr const char* kFlatParent = "W0421";
constexpr Vector3f kUnscaled = {1, 1, 1};

template <class T>
const T* Enabled(const World& world, Entity entity) {
  return world.IsEnabled<T>(entity) ? world.Get<T>(entity) : nullptr;
}

Matrix4x4 LocalMatrix(const World& world, Entity entity, const TransformComponent& transform) {
  const auto* scale = Enabled<ScaleComponent>(world, entity);
  return Compose(scale != nullptr ? scale->scale : kUnscaled, transform.rotation,
                 transform.position);
}

/// The entities of a subtree whose transforms are relative to something above it.
std::vector<Entity> Outermost(const World& world, Entity top) {
  std::vector<Entity> found;
  std::vector<Entity> reached = {top};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Entity entity = reached[i];
    const auto* transform = Enabled<TransformComponent>(world, entity);
    if (transform != nullptr && transform->bInheritFromParent) found.push_back(entity);
    if (world.IsEnabled<MatrixComponent>(entity)) continue;
    for (const Entity child : world.Children(entity)) reached.push_back(child);
  }
  return found;
}

void Place(World& world, Entity entity, const Decomposition& local) {
  auto& transform = *world.Modify<TransformComponent>(entity);
  transform.position = local.position;
  transform.rotation = local.rotation;
  constexpr float kRounding = 1e-5F;
  if (world.IsEnabled<ScaleComponent>(entity) || Length(local.scale - kUnscaled) > kRounding) {
    if (!world.Has<ScaleComponent>(entity)) world.Add<ScaleComponent>(entity);
    world.SetEnabled<ScaleComponent>(entity, true);
    world.Modify<ScaleComponent>(entity)->scale = local.scale;
  }
}

}  // namespace

Matrix4x4 ComputeWorldMatrix(const World& world, Entity entity) {
  Matrix4x4 matrix;
  for (; entity; entity = world.Parent(entity)) {
    const auto* stored = Enabled<MatrixComponent>(world, entity);
    if (stored == nullptr) continue;
    const auto* transform = Enabled<TransformComponent>(world, entity);
    if (transform == nullptr) return matrix * stored->matrix;
    matrix = matrix * LocalMatrix(world, entity, *transform);
    if (!transform->bInheritFromParent) break;
  }
  return matrix;
}

Status SetParentInPlace(World& world, Entity entity, Entity parent) {
  const Matrix4x4 old_space = ComputeWorldMatrix(world, world.Parent(entity));
  const Matrix4x4 new_space = ComputeWorldMatrix(world, parent);
  const std::vector<Entity> placed =
      old_space == new_space ? std::vector<Entity>() : Outermost(world, entity);
  const std::optional<Matrix4x4> into_new_space = Inverse(new_space);
  if (!placed.empty() && !into_new_space) {
    return detail::ReportUnlessRead<Status>(
        world, detail::Error(kFlatParent,
                             "SetParentInPlace was given a parent that is scaled to nothing, under "
                             "which no transform keeps the entity in place; use SetParent"));
  }
  Status status = world.SetParent(entity, parent);
  if (!status) return detail::ReportUnlessRead(world, status);
  for (const Entity moved : placed) {
    const Matrix4x4 local = LocalMatrix(world, moved, *world.Get<TransformComponent>(moved));
    Place(world, moved, Decompose(local * old_space * *into_new_space));
  }
  return status;
}

void SetParentInPlace(Commands& commands, Entity entity, Entity parent) {
  commands.Defer([entity, parent](World& world) { SetParentInPlace(world, entity, parent); });
}

}  // namespace warren
