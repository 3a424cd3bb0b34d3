#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>
#include <random>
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
inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kDegree = kPi / 180;
inline constexpr float kG = 9.81F;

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
  std::vector<std::pair<Entity, OnJointBroken>> broken;
};
Log& Heard();

testing::AssertionResult Near(const Vector3f& actual, const Vector3f& expected, float tolerance);

inline TransformComponent At(float x, float y, float z) { return {.position = {x, y, z}}; }
/// A dynamic body that nothing slows or pulls.
inline RigidBody Drifting(const Vector3f& velocity = {}) {
  return {.bDisableGravity = true, .fAngularDamping = 0, .vVelocity = velocity};
}

/// A cube about the origin, with the name "cube".
CollisionMesh Cube(float half, const Quaternionf& turn = {});

/// Numbers that are the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  float Between(float low, float high) {
    return low + (high - low) * static_cast<float>(random_() % 10001) / 10000;
  }
  std::size_t Below(std::size_t limit) { return random_() % limit; }

 private:
  std::mt19937 random_;
};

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
  Vector3f Spin(Entity entity) const { return world.Get<RigidBody>(entity)->vAngularVelocity; }
  /// Where a direction of the entity's own points.
  Vector3f Along(Entity entity, const Vector3f& own) const {
    return own * world.Get<TransformComponent>(entity)->rotation;
  }
  Entity Spawn(const char* name) { return *world.SpawnEntityFromTemplate(name, root); }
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
