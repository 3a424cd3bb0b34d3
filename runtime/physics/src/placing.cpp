#include "placing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "spec_reader.h"
#include "warren/value.h"

namespace warren::physics {
namespace {

constexpr float Vector3f::*kAxes[] = {&Vector3f::x, &Vector3f::y, &Vector3f::z};

void StoreTransform(World& world, const Movement& movement) {
  Pose pose = movement.pose;
  const Matrix4x4 parent = SpaceOf(world, movement.entity);
  const Vector3f own = ScaleOf(world, movement.entity);
  if (parent != Matrix4x4() || own.y < 0 || own.z < 0) {
    const std::optional<Matrix4x4> into_parent = Inverse(parent);
    if (!into_parent) return;
    // Dividing out the entity's own scale leaves no mirroring for `Decompose` to guess at.
    const Vector3f& whole = movement.scale;
    const Vector3f inherited = {whole.x / own.x, whole.y / own.y, whole.z / own.z};
    const Decomposition local =
        Decompose(Compose(inherited, pose.rotation, pose.position, *into_parent));
    pose = {local.position, local.rotation};
  }
  auto& transform = *world.Modify<TransformComponent>(movement.entity);
  transform.position = pose.position;
  transform.rotation = pose.rotation;
}

void StoreMovement(World& world, Engine& engine, const Movement& movement) {
  const Entity entity = movement.entity;
  // The second test finds a body that lies still under a parent that has moved.
  if (movement.moved || DigestOf(ComputeWorldMatrix(world, entity)) != movement.place) {
    StoreTransform(world, movement);
    engine.SetPlace(entity, DigestOf(ComputeWorldMatrix(world, entity)));
  }
  const RigidBody& old = *world.Get<RigidBody>(entity);
  if (old.vVelocity == movement.linear && old.vAngularVelocity == movement.angular) return;
  RigidBody& body = *world.Modify<RigidBody>(entity);
  body.vVelocity = movement.linear;
  body.vAngularVelocity = movement.angular;
}

bool MovesWith(const World& world, Entity entity, Entity ground) {
  for (; entity && entity != ground; entity = world.Parent(entity)) {
    const auto* transform = Enabled<TransformComponent>(world, entity);
    if (transform != nullptr && !transform->bInheritFromParent) return false;
  }
  return static_cast<bool>(entity);
}

}  // namespace

void StoreMovements(World& world, Engine& engine, std::span<const Movement> movements) {
  std::vector<std::pair<std::size_t, const Movement*>> by_depth;
  for (const Movement& movement : movements) {
    std::size_t depth = 0;
    for (Entity above = movement.entity; above; above = world.Parent(above)) ++depth;
    by_depth.emplace_back(depth, &movement);
  }
  if (!std::ranges::is_sorted(by_depth)) std::ranges::sort(by_depth);
  for (const auto& [depth, movement] : by_depth) StoreMovement(world, engine, *movement);
}

Vector3f WalkCharacter(World& world, const Engine& engine, Entity entity, const Vector3f& gravity,
                       float seconds) {
  Vector3f coarse = ComputeWorldMatrix(world, entity).Position();
  Stride from = {*world.Get<CharacterController>(entity)};
  // A longer one is left over from before a teleport.
  const float most = Length(coarse) * 4 * std::numeric_limits<float>::epsilon();
  const bool rounded = Length(from.controller.vRounding) <= most;
  for (std::size_t i = 0; i < 3; ++i) {
    from.position[i] =
        double{coarse.*kAxes[i]} + (rounded ? from.controller.vRounding.*kAxes[i] : 0);
  }
  Stride to =
      engine.Walk(entity, from, gravity, seconds, MovesWith(world, entity, from.controller.ground));
  if (to.position != from.position) {
    for (std::size_t i = 0; i < 3; ++i) coarse.*kAxes[i] = static_cast<float>(to.position[i]);
    if (const std::optional<Matrix4x4> into_parent = Inverse(SpaceOf(world, entity))) {
      world.Modify<TransformComponent>(entity)->position = coarse * *into_parent;
    }
    coarse = ComputeWorldMatrix(world, entity).Position();
    for (std::size_t i = 0; i < 3; ++i) {
      to.controller.vRounding.*kAxes[i] = static_cast<float>(to.position[i] - coarse.*kAxes[i]);
    }
  }
  if (!Equal(to.controller, from.controller)) {
    *world.Modify<CharacterController>(entity) = to.controller;
  }
  return coarse;
}

}  // namespace warren::physics
