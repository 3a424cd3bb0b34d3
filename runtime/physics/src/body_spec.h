#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "digest.h"
#include "warren/physics.h"
#include "warren/placement.h"

namespace warren::physics {

// The ranges in which the simulation behaves.
inline constexpr float kMinSize = 1e-3F;
inline constexpr float kMaxSize = 1e5F;
inline constexpr float kMaxDistance = 1e9F;
inline constexpr float kMaxSpeed = 1e5F;

enum class Shape : std::uint8_t { kSphere, kBox, kCapsule, kCylinder, kCone, kHull, kTriangles };
enum class Motion : std::uint8_t { kStatic, kKinematic, kDynamic, kCharacter };

/// What the engine has made of a mesh or a height field. Every collider that uses it shares it.
struct Form {
  virtual ~Form() = default;

  std::uint64_t digest = 0;
  Vector3f low = {};
  Vector3f high = {};
  /// Of a hull.
  double volume = 0;
};

/// One collider, with all scales applied, placed in the unscaled frame of its body's entity.
struct Part {
  Entity entity = {};
  Shape shape = Shape::kSphere;
  /// Half sizes, of which a sphere's or a capsule's `y` leaves out the round ends. With a form, its
  /// scale.
  Vector3f size = {};
  Vector3f position = {};
  Quaternionf rotation = {};
  PhysicMaterial material = {};
  std::shared_ptr<const Form> form = {};
};

enum class JointKind : std::uint8_t { kFixed, kRevolute, kPrismatic, kBall };

/// One joint, in the unscaled frame of its body's entity. Angles are in radians.
struct JointSpec {
  Entity entity = {};
  JointKind kind = JointKind::kFixed;
  /// Null for the world.
  Entity other = {};
  Vector3f anchor = {};
  /// Takes the joint's own axes to the body's, and its axis to one of length 1.
  Quaternionf rotation = {};
  Vector3f axis = {0, 1, 0};
  /// The range of its angle or distance; for a ball, of its twist.
  float low = 0;
  float high = 0;
  float swing = 0;
  /// For a ball, about the joint's own axes. Otherwise in `x`.
  Vector3f motor_speed = {};
  /// 0 without a motor.
  float motor_strength = 0;
  JointBreakForce break_force = {};
  bool collides = false;
  /// Until this is taken, the joint holds nothing.
  JointRest rest = {};
  /// Its angle or distance after the last step.
  float position = 0;
};

/// What the components say of one body. Every number in it is fit for the engine.
struct BodySpec {
  Entity entity = {};
  /// Its entity's `SerialOf`, which orders bodies that come together.
  std::uint64_t arrival = 0;
  Motion motion = Motion::kStatic;
  /// With the mass that its density gives. Its velocities and loads are as yet unchecked.
  RigidBody settings = {};
  /// If it has this, its first solid is the capsule.
  std::optional<CharacterController> character = {};
  CollisionMasks masks = {};
  Decomposition placement = {{1, 1, 1}, {}, {}};
  std::vector<Part> solids = {};
  std::vector<Part> triggers = {};
  std::vector<JointSpec> joints = {};

  /// Digests of its solids, mass and masks; of its triggers and joints; and of its world matrix.
  std::uint64_t build = 0;
  std::uint64_t fittings = 0;
  std::uint64_t place = 0;
};

double VolumeOf(const Part& part);

inline std::uint64_t DigestOf(const Matrix4x4& matrix) { return Digest().Add(matrix).Value(); }

template <class... T>
struct Components {
  static std::vector<const TypeInfo*> Types() { return {&TypeOf<T>()...}; }
  static QueryFilter Filter() { return QueryFilter().Any<T...>(); }
  static bool AnyEnabled(const World& world, Entity entity) {
    return (... || (Enabled<T>(world, entity) != nullptr));
  }
  template <class... More>
  using With = Components<T..., More...>;
};

/// These belong to the nearest body at or above their entity.
using Fittings = Components<SphereCollider, BoxCollider, CapsuleCollider, CylinderCollider,
                            ConeCollider, MeshCollider, HeightFieldCollider, FixedJoint,
                            RevoluteJoint, PrismaticJoint, BallJoint>;
/// These make their entity a body, whatever is above it.
using Carriers = Components<RigidBody, CharacterController>;
using Members = Fittings::With<RigidBody, CharacterController>;

}  // namespace warren::physics
