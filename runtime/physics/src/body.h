#pragma once

#include <BulletCollision/CollisionShapes/btConvexShape.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "body_spec.h"

namespace warren::physics {

std::unique_ptr<btConvexShape> MakeShape(const Part& part);

/// One entity's body in Bullet. It must not move in memory.
class Body {
 public:
  Body(const BodySpec& spec, std::uint64_t serial);
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;

  static Body& Of(const btCollisionObject* object) {
    return *static_cast<Body*>(object->getUserPointer());
  }
  static Body& Of(const btBroadphaseProxy* proxy) {
    return Of(static_cast<const btCollisionObject*>(proxy->m_clientObject));
  }

  const BodySpec& Spec() const { return spec_; }
  /// Orders bodies by age, whatever their handles and addresses.
  std::uint64_t Serial() const { return serial_; }
  btRigidBody& Rigid() const { return *rigid_; }
  bool IsDynamic() const { return spec_.motion == Motion::kDynamic; }
  /// The shape of each of the spec's solids.
  const btConvexShape& ShapeOf(std::size_t solid) const { return *shapes_[solid]; }
  /// `child` is from a contact point, and means nothing unless the body is a compound.
  const PhysicMaterial& MaterialOf(int child) const;
  /// Whether the two can touch.
  bool Meets(const Body& other) const;

  /// Where the entity is, as opposed to the centre of mass.
  btTransform Pose() const { return rigid_->getWorldTransform() * from_centre_; }
  /// Where the spec says that it is.
  btTransform WantedPose() const;
  void SetPose(const btTransform& pose);
  /// Where it was after the last step. Only a kinematic body can have been put elsewhere since.
  btTransform SteppedPose() const {
    return rigid_->getInterpolationWorldTransform() * from_centre_;
  }
  void SetSteppedPose(const btTransform& pose);

  /// Whether it has the shapes, mass and settings of `spec`.
  bool IsBuiltFrom(const BodySpec& spec) const;
  /// Takes the rest of such a spec, without moving.
  void Follow(const BodySpec& spec);
  /// Takes the velocities and impulses of the spec. If they, or its forces over `seconds`, would
  /// make it too fast, it is halted instead.
  void TakeMotion(float seconds);
  /// Undoes a step that the solver has made too fast or not a number, and says whether it did.
  bool HaltIfWild();
  /// Whether it has been halted since the last call.
  bool TakeHalted() { return std::exchange(halted_, false); }
  /// Readies a dynamic body for one step: its locks, damping and forces.
  void Load(const btVector3& gravity, float step);
  /// Writes a dynamic body's transform and velocities. Its ancestors' must be written first.
  void Store(World& world);

 private:
  btCollisionShape& BuildShape(btVector3& inertia);
  /// Takes the locked axes out of the inverse inertia, which Bullet resets whenever the body moves.
  void LockInertia();
  void StoreTransform(World& world) const;

  BodySpec spec_;
  std::uint64_t serial_;
  std::vector<std::unique_ptr<btConvexShape>> shapes_;
  /// Null when it has exactly one solid.
  std::unique_ptr<btCollisionShape> whole_;
  std::unique_ptr<btRigidBody> rigid_;
  /// The frame of the centre of mass within that of the entity, and its inverse.
  btTransform centre_ = btTransform::getIdentity();
  btTransform from_centre_;
  /// The centre of mass that `spec_.matrix` stands for.
  btTransform stored_;
  btTransform before_step_;
  bool halted_ = false;
};

}  // namespace warren::physics
