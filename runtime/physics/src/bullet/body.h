#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include <array>
#include <cstdint>
#include <vector>

#include "bullet/convex.h"

namespace warren::physics {

struct Body;
struct Pair;

/// How far a character keeps from what it walks on and against.
inline constexpr double kSkin = 0.005;

/// A part in the world.
struct Collider {
  const Part& GetPart() const;
  /// Visits itself, or those of its triangles that the box meets on its way.
  void ForEachConvex(const Bounds& box, const btVector3& travel,
                     FunctionRef<void(const Convex&)> visit) const;

  Body* body = nullptr;
  /// Among the body's solids, or its triggers.
  std::uint32_t index = 0;
  bool trigger = false;
  /// For a surface, this holds only its frame and scale.
  Convex convex;
  const Surface* surface = nullptr;
  Bounds bounds;
  btDbvtNode* leaf = nullptr;
};

inline constexpr std::size_t kMaxJointRows = 9;

struct JointMemory {
  Entity other = {};
  /// Those of the last step.
  std::array<double, kMaxJointRows> impulses = {};
  /// Only until the end of the update.
  std::optional<OnJointBroken> breach = {};
};

/// What the simulation remembers of a body, and `PhysicsState` can hold.
struct BodyMemory {
  /// Orders bodies by age, whatever their handles and addresses. A newcomer has none.
  static constexpr std::uint64_t kNewcomer = UINT64_MAX;

  std::uint64_t serial = kNewcomer;
  /// Those of the spec that it last took.
  Motion motion = Motion::kStatic;
  std::uint64_t build = 0;
  std::uint64_t fittings = 0;
  std::uint64_t place = 0;
  /// Where the last step left it, or the last edit that the simulation took.
  btTransform pose = btTransform::getIdentity();
  /// Of the centre of mass.
  btVector3 linear = Zero();
  btVector3 angular = Zero();
  /// For how many seconds it has been slow enough to sleep.
  double still = 0;
  /// The next step has work for it. Any kind of body is awake for a step after an edit.
  bool awake = false;
  std::vector<JointMemory> joints = {};
};

/// One entity's body. It must not move in memory.
struct Body {
  bool IsDynamic() const { return spec.motion == Motion::kDynamic; }
  bool IsStatic() const { return spec.motion == Motion::kStatic; }
  bool IsCharacter() const { return spec.motion == Motion::kCharacter; }
  /// Whether their masks and kinds let the two touch.
  bool Meets(const Body& other) const;
  /// Where `spec` says that it is.
  btTransform WantedPose() const {
    return ToBullet(spec.placement.rotation, spec.placement.position);
  }
  /// The same, but the simulation's own pose is finer than the transform that it was written to.
  btTransform TruePose() const {
    return IsDynamic() && spec.place == memory.place ? memory.pose : WantedPose();
  }
  btVector3 Centre() const { return pose(local_centre); }
  btVector3 VelocityAt(const btVector3& point) const {
    return memory.linear + memory.angular.cross(point - Centre());
  }
  /// In the world's axes, with `extra` added about each, and with its locks.
  btMatrix3x3 InverseInertia(double extra = 0) const;

  /// Makes the colliders of `spec`, which are nowhere until they are placed.
  void BuildSolids();
  void BuildTriggers();
  void PlaceColliders();

  BodySpec spec;
  /// False from when its entity is a body no more until the simulation has taken that in.
  bool present = false;
  /// Where its colliders are.
  btTransform pose = btTransform::getIdentity();
  std::vector<Collider> solids;
  std::vector<Collider> triggers;
  btVector3 local_centre = Zero();
  /// For a mass of 1, in its own axes.
  btMatrix3x3 inertia = btMatrix3x3::getIdentity();
  /// The least core of its solids.
  double core = kInfinite;

  BodyMemory memory;
  /// In no order that may matter.
  std::vector<Pair*> pairs;

  // The rest bears on no step but the present one.
  /// Where it was before the step `moved_in`.
  btTransform previous = btTransform::getIdentity();
  std::uint64_t moved_in = 0;
  /// The last steps that have found its contacts, and its visits to triggers.
  std::uint64_t collided_in = 0;
  std::uint64_t visited_in = 0;
  /// The last updates in which it was heard, and was listed for the outcome.
  std::uint64_t heard_in = 0;
  std::uint64_t listed_in = 0;
  /// Its place in the list of edited bodies, if it is there.
  std::optional<std::size_t> edit;
  /// Its place in a list that the step is working through.
  std::size_t slot = 0;
  btVector3 force = Zero();
  btVector3 torque = Zero();
  bool moved = false;
  bool halted = false;
};

/// The older first. Newcomers come last.
bool IsOlder(const Body* a, const Body* b);

/// Whether a velocity is a number, and in range.
inline bool IsTame(const btVector3& v) {
  return std::abs(v.x()) <= kMaxSpeed && std::abs(v.y()) <= kMaxSpeed &&
         std::abs(v.z()) <= kMaxSpeed;
}

/// 0 for each locked axis, and 1 for each free one.
inline btVector3 FreeAxes(const RigidBody::Axes& locked) {
  return {locked.x ? 0.0 : 1.0, locked.y ? 0.0 : 1.0, locked.z ? 0.0 : 1.0};
}

/// `pose`, after its point `pivot` has shifted and it has turned about that.
btTransform Displaced(const btTransform& pose, const btVector3& pivot, const btVector3& shift,
                      const btVector3& turn);

}  // namespace warren::physics
