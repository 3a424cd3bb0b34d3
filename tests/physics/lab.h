#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "lab.warren.h"
#include "physics_lab.module.h"
#include "warren/physics.h"
#include "warren/warren.h"

namespace lab {

// NOLINTBEGIN(google-build-using-namespace): the tests are written as a game would be.
using namespace warren;
using namespace Components;
// NOLINTEND(google-build-using-namespace)
using testing::ElementsAre;
using testing::IsEmpty;

inline constexpr float kFrame = 1.0F / 60;

struct Bump {
  Entity self;
  Entity other;
  Collision collision;
};

/// What the handlers have heard on this thread since a `Lab` was made.
struct Log {
  std::vector<Bump> bumps;
  /// Trigger and visitor.
  std::vector<std::pair<Entity, Entity>> entered;
  std::vector<std::pair<Entity, Entity>> exited;
  std::vector<std::vector<RaycastHit>> rays;
};
Log& Heard();

testing::AssertionResult Near(const Vector3f& actual, const Vector3f& expected, float tolerance);

inline TransformComponent At(float x, float y, float z) { return {.position = {x, y, z}}; }
/// A dynamic body that nothing slows or pulls.
inline RigidBody Drifting(const Vector3f& velocity = {}) {
  return {.bDisableGravity = true, .fAngularDamping = 0, .vVelocity = velocity};
}

/// A world whose diagnostics are collected. A test fails if it leaves any unread.
class Lab {
 public:
  explicit Lab(Module module = modules::physics_lab(), Executor* executor = nullptr);
  ~Lab();

  template <class... T>
  Entity Make(Entity parent, const T&... components) {
    return *world.SpawnEntityFromTemplate(EntityPatch(components...), parent);
  }
  /// A static box whose top is at y = 0.
  Entity Floor(const PhysicMaterial& material = {});
  void Advance(int frames, float dt = kFrame);
  Vector3f Position(Entity entity) const { return ComputeWorldMatrix(world, entity).Position(); }
  Vector3f Velocity(Entity entity) const { return world.Get<RigidBody>(entity)->vVelocity; }
  /// The hits of one ray, from an entity that lives for as long as that takes.
  std::vector<RaycastHit> Cast(const AsyncRaycastRequest& ray);
  /// The codes that the handler has heard since the last call. Their text goes to `messages`.
  std::vector<std::string> Reported();

  std::vector<Diagnostic> heard;
  std::string messages;
  World world;
  Entity root = world.Root();
};

class PhysicsTest : public testing::Test, public Lab {};

}  // namespace lab
