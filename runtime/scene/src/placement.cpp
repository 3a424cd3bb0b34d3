#include <cmath>
#include <optional>
#include <vector>

#include "warren/components.warren.h"
#include "warren/errors.h"
#include "warren/placement.h"
#include "warren/scene.h"
#include "warren/world_edit.h"

namespace warren {
namespace {

constexpr const char* kFlatParent = "W0421";
constexpr Vector3f kUnscaled = {1, 1, 1};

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

float Agreement(const Quaternionf& a, const Quaternionf& b) {
  return Dot(Vector4f{a.x, a.y, a.z, a.w}, Vector4f{b.x, b.y, b.z, b.w});
}

/// As `Decompose`, but a mirror goes on whichever axis leaves the rotation nearest to `rotation`.
Decomposition DecomposeNear(const Matrix4x4& matrix, const Quaternionf& rotation) {
  Decomposition best = Decompose(matrix);
  if (best.scale.x < 0) {
    for (const Vector3f& mirror : {Vector3f{1, -1, 1}, Vector3f{1, 1, -1}}) {
      const Decomposition other = Decompose(Compose(mirror, {}, {}, matrix));
      if (std::abs(Agreement(other.rotation, rotation)) >
          std::abs(Agreement(best.rotation, rotation))) {
        best = {Scaled(other.scale, mirror), other.rotation, other.position};
      }
    }
  }
  const Quaternionf& q = best.rotation;
  if (Agreement(q, rotation) < 0) best.rotation = {-q.x, -q.y, -q.z, -q.w};
  return best;
}

/// `change` takes the old parent's space to the new one's.
void Place(World& world, WorldEdit& edit, Entity entity, const Matrix4x4& change) {
  auto& transform = *world.Modify<TransformComponent>(entity);
  // The entity's own scale is left out, so that its signs and zeros stay on their axes.
  const Decomposition local = DecomposeNear(
      Compose(kUnscaled, transform.rotation, transform.position, change), transform.rotation);
  transform.position = local.position;
  transform.rotation = local.rotation;
  constexpr float kRounding = 1e-5F;
  if (Length(local.scale - kUnscaled) <= kRounding) return;
  edit.Set(entity, ScaleComponent{Scaled(ScaleOf(world, entity), local.scale)});
}

}  // namespace

Matrix4x4 ComputeWorldMatrix(const World& world, Entity entity) {
  return ComposeUpwards(world, entity, true,
                        [](Entity /*each*/, const TransformComponent& own) { return own; });
}

Status SetParentInPlace(World& world, Entity entity, Entity parent) {
  const Matrix4x4 old_space = ComputeWorldMatrix(world, world.Parent(entity));
  const Matrix4x4 new_space = ComputeWorldMatrix(world, parent);
  const std::vector<Entity> placed =
      old_space == new_space ? std::vector<Entity>() : Outermost(world, entity);
  const std::optional<Matrix4x4> into_new_space = Inverse(new_space);
  if (!placed.empty() && !into_new_space) {
    return ReportUnlessRead<Status>(
        world, Error(kFlatParent,
                     "SetParentInPlace was given a parent that is scaled to nothing, under "
                     "which no transform keeps the entity in place; use SetParent"));
  }
  Status status = world.SetParent(entity, parent);
  if (!status) return ReportUnlessRead(world, status);
  // As one edit, so that an observer which throws leaves nothing out of place.
  return WorldEdit::Apply(world, {}, [&](WorldEdit& edit) {
    for (const Entity moved : placed) Place(world, edit, moved, old_space * *into_new_space);
  });
}

void SetParentInPlace(Commands& commands, Entity entity, Entity parent) {
  commands.Defer([entity, parent](World& world) { SetParentInPlace(world, entity, parent); });
}

}  // namespace warren
