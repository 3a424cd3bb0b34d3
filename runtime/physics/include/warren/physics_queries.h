#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "warren/signals.h"

namespace warren {

namespace physics {
class Simulation;
}

/// What a sweep moves, or an overlap tests. Its sizes are as a collider's.
struct QueryShape {
  enum class Kind : std::uint8_t { kSphere, kBox, kCapsule };

  static QueryShape Sphere(float radius) { return {Kind::kSphere, {radius, 0, radius}}; }
  static QueryShape Box(const Vector3f& extents, const Quaternionf& rotation = {}) {
    return {Kind::kBox, extents, rotation};
  }
  static QueryShape Capsule(float radius, float height, const Quaternionf& rotation = {}) {
    return {Kind::kCapsule, {radius, height / 2, radius}, rotation};
  }

  Kind kind = Kind::kSphere;
  /// Half sizes. A capsule's `y` leaves out its ends.
  Vector3f size = {};
  Quaternionf rotation = {};
};

/// Which bodies a query can find.
struct PhysicsFilter {
  /// Those whose `CollisionMasks.uGroup` shares a bit with this.
  std::uint32_t groups = COLLM_ANY;
  /// A body to leave out, such as the asker's own.
  Entity ignore = {};
  /// Whether to find triggers too. One is named by the entity of its collider.
  bool triggers = false;
};

/// Asks about a world's bodies, as they were at the last sync point. A system takes it as the input
/// `Service<PhysicsQueries>`, and other code gets it from `QueryPhysics`. Any number of threads may
/// ask at once.
///
/// Points are in world space. Each list has an entity once, nearest first, and the older of two
/// that are equally near first. A query with a number that is out of range finds nothing, and the
/// next update reports it.
class PhysicsQueries {
 public:
  PhysicsQueries(const PhysicsQueries&) = delete;
  PhysicsQueries& operator=(const PhysicsQueries&) = delete;

  /// A ray ignores a collider that it starts inside.
  std::optional<RaycastHit> Raycast(const Vector3f& from, const Vector3f& to,
                                    const PhysicsFilter& filter = {}) const;
  std::vector<RaycastHit> RaycastAll(const Vector3f& from, const Vector3f& to,
                                     const PhysicsFilter& filter = {}) const;

  /// A hit's `distance` is how far the shape moves before it touches. A collider that it touches
  /// from the start is hit at 0 if the shape moves further into it, and otherwise not at all.
  std::optional<RaycastHit> Sweep(const QueryShape& shape, const Vector3f& from, const Vector3f& to,
                                  const PhysicsFilter& filter = {}) const;
  std::vector<RaycastHit> SweepAll(const QueryShape& shape, const Vector3f& from,
                                   const Vector3f& to, const PhysicsFilter& filter = {}) const;

  /// What the shape touches, by the distance of each body's origin from `at`.
  std::vector<Entity> Overlap(const QueryShape& shape, const Vector3f& at,
                              const PhysicsFilter& filter = {}) const;

  /// The entity's world matrix for drawing: if it moves with a dynamic body or a character, between
  /// the last two steps. It reads transforms, so call it from `GPUUpdate` or outside systems.
  Matrix4x4 SmoothMatrix(Entity entity) const;

 private:
  friend class physics::Simulation;
  explicit PhysicsQueries(const physics::Simulation& simulation) : simulation_(simulation) {}

  const physics::Simulation& simulation_;
};

/// The queries of a world that has the physics module, brought up to date with every edit so far.
/// Call it again after further edits. The reference lasts as long as the world.
const PhysicsQueries& QueryPhysics(World& world);

}  // namespace warren
