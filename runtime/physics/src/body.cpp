#include "body.h"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletCollision/CollisionShapes/btEmptyShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "bullet_math.h"
#include "faults.h"

namespace warren::physics {
namespace {

constexpr float kMaxSpeed = 1e5F;
// Bullet's own thresholds would stop a body that drifts at walking pace.
constexpr float kSleepSpeed = 0.02F;
// The scale in a turning body's matrix wavers by far less than this.
constexpr float kRounding = 1e-4F;

bool Near(const Vector3f& a, const Vector3f& b, float magnitude) {
  return Within(a - b, magnitude * kRounding);
}

bool Alike(const Part& a, const Part& b) {
  const auto surface = [](const PhysicMaterial& m) {
    return std::tie(m.fDynamicFriction, m.fStaticFriction, m.fBounciness, m.eFrictionCombineMode,
                    m.eRestitutionCombineMode);
  };
  if (a.shape != b.shape || surface(a.material) != surface(b.material)) return false;
  if (a.size == b.size && a.position == b.position && a.rotation == b.rotation) return true;
  const Quaternionf turn = a.rotation * Inverse(b.rotation);
  const Vector3f& size = a.size;
  return std::abs(size.x - b.size.x) <= size.x * kRounding &&
         std::abs(size.y - b.size.y) <= size.y * kRounding &&
         std::abs(size.z - b.size.z) <= size.z * kRounding &&
         Near(a.position, b.position, Length(a.position)) && Near({turn.x, turn.y, turn.z}, {}, 1);
}

/// 0 for each locked axis, and 1 for each free one.
btVector3 FreeAxes(const RigidBody::Axes& locked) {
  return {locked.x ? 0.0F : 1.0F, locked.y ? 0.0F : 1.0F, locked.z ? 0.0F : 1.0F};
}

/// Bullet only ever computes the world's inverse inertia, from a body's axes and a diagonal. So the
/// body borrows those of `inverse`, which is symmetric. A row of zeros stays exactly that.
void SetInverseInertia(btRigidBody& rigid, btMatrix3x3 inverse) {
  constexpr int kMostRotations = 4;
  btMatrix3x3 axes;
  inverse.diagonalize(axes, SIMD_EPSILON, kMostRotations);
  btVector3 diagonal(inverse[0][0], inverse[1][1], inverse[2][2]);
  diagonal.setMax({0, 0, 0});

  btMatrix3x3& basis = rigid.getWorldTransform().getBasis();
  const btMatrix3x3 own_basis = basis;
  const btVector3 own_diagonal = rigid.getInvInertiaDiagLocal();
  basis = axes;
  rigid.setInvInertiaDiagLocal(diagonal);
  rigid.updateInertiaTensor();
  basis = own_basis;
  rigid.setInvInertiaDiagLocal(own_diagonal);
}

}  // namespace

std::unique_ptr<btConvexShape> MakeShape(const Part& part) {
  if (part.shape == Shape::kBox) return std::make_unique<btBoxShape>(ToBullet(part.size));
  if (part.size.y == 0) return std::make_unique<btSphereShape>(part.size.x);
  return std::make_unique<btCapsuleShape>(part.size.x, 2 * part.size.y);
}

Body::Body(const BodySpec& spec, std::uint64_t serial) : spec_(spec), serial_(serial) {
  const RigidBody& settings = spec.settings;
  btVector3 inertia(0, 0, 0);
  btCollisionShape& shape = BuildShape(inertia);
  from_centre_ = centre_.inverse();
  if (!IsDynamic()) inertia.setZero();
  rigid_ =
      std::make_unique<btRigidBody>(IsDynamic() ? settings.fMass : 0, nullptr, &shape, inertia);
  rigid_->setUserPointer(this);
  rigid_->setSleepingThresholds(kSleepSpeed, kSleepSpeed);
  rigid_->setLinearFactor(FreeAxes(settings.lockPosition));
  // Bullet's gyroscopic term would turn it about a locked axis.
  if (FreeAxes(settings.lockRotation) != btVector3(1, 1, 1)) rigid_->setFlags(0);
  if (spec.motion == Motion::kKinematic) {
    rigid_->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
  }
  if (spec.motion == Motion::kKinematic || settings.bDisableSleep) {
    rigid_->setActivationState(DISABLE_DEACTIVATION);
  }
  SetPose(WantedPose());
  SetSteppedPose(WantedPose());
}

btCollisionShape& Body::BuildShape(btVector3& inertia) {
  const std::vector<Part>& solids = spec_.solids;
  const float mass = spec_.settings.fMass;
  for (const Part& part : solids) shapes_.push_back(MakeShape(part));
  if (solids.empty()) {
    btSphereShape(1).calculateLocalInertia(mass, inertia);
    whole_ = std::make_unique<btEmptyShape>();
    return *whole_;
  }
  if (solids.size() == 1) {
    centre_ = ToBullet(solids[0].rotation, solids[0].position);
    shapes_[0]->calculateLocalInertia(mass, inertia);
    return *shapes_[0];
  }
  const auto assemble = [&](btCompoundShape& compound) {
    const btTransform into_centre = centre_.inverse();
    for (std::size_t i = 0; i < solids.size(); ++i) {
      compound.addChildShape(into_centre * ToBullet(solids[i].rotation, solids[i].position),
                             shapes_[i].get());
    }
  };
  if (IsDynamic()) {
    float volume = 0;
    for (const Part& part : solids) volume += VolumeOf(part);
    std::vector<btScalar> shares;
    shares.reserve(solids.size());
    for (const Part& part : solids) shares.push_back(VolumeOf(part) / volume);
    btCompoundShape draft(false);
    assemble(draft);
    draft.calculatePrincipalAxisTransform(shares.data(), centre_, inertia);
    inertia *= mass;
  }
  auto compound = std::make_unique<btCompoundShape>();
  assemble(*compound);
  whole_ = std::move(compound);
  return *whole_;
}

const PhysicMaterial& Body::MaterialOf(int child) const {
  const auto index = static_cast<std::size_t>(child);
  return spec_.solids[index < spec_.solids.size() ? index : 0].material;
}

bool Body::Meets(const Body& other) const {
  const BodySpec& a = spec_;
  const BodySpec& b = other.spec_;
  return this != &other && (a.motion != Motion::kStatic || b.motion != Motion::kStatic) &&
         !a.solids.empty() && !b.solids.empty() && (a.masks.uGroup & b.masks.uFilter) != 0 &&
         (b.masks.uGroup & a.masks.uFilter) != 0;
}

btTransform Body::WantedPose() const {
  return ToBullet(spec_.placement.rotation, spec_.placement.position);
}

void Body::SetPose(const btTransform& pose) {
  stored_ = pose * centre_;
  rigid_->setWorldTransform(stored_);
  if (spec_.motion != Motion::kKinematic) SetSteppedPose(pose);
  rigid_->updateInertiaTensor();
}

void Body::SetSteppedPose(const btTransform& pose) {
  rigid_->setInterpolationWorldTransform(pose * centre_);
}

bool Body::IsBuiltFrom(const BodySpec& spec) const {
  const auto build = [](const BodySpec& s) {
    return std::tuple(s.motion, s.masks.uGroup, s.masks.uFilter, s.settings.bDisableGravity,
                      s.settings.bDisableSleep, FreeAxes(s.settings.lockPosition),
                      FreeAxes(s.settings.lockRotation));
  };
  const float mass = spec_.settings.fMass;
  return build(spec) == build(spec_) && std::abs(spec.settings.fMass - mass) <= mass * kRounding &&
         std::equal(spec.solids.begin(), spec.solids.end(), spec_.solids.begin(),
                    spec_.solids.end(), Alike);
}

void Body::Follow(const BodySpec& spec) {
  const float mass = spec_.settings.fMass;
  spec_.settings = spec.settings;
  spec_.settings.fMass = mass;
  spec_.matrix = spec.matrix;
  spec_.placement = spec.placement;
  spec_.triggers = spec.triggers;
}

void Body::LockInertia() {
  const btVector3 free = FreeAxes(spec_.settings.lockRotation);
  if (free == btVector3(1, 1, 1)) return;
  // Bullet's angular factor only drops a part of each response. A body whose own axes are tilted
  // then has the wrong inertia, or even a negative one. This adds the torque that holds the lock.
  rigid_->updateInertiaTensor();
  btMatrix3x3 inverse = rigid_->getInvInertiaTensorWorld();
  for (int axis = 0; axis < 3; ++axis) {
    const btVector3 held = inverse[axis];
    if (free[axis] != 0 || held[axis] <= 0) continue;
    for (int row = 0; row < 3; ++row) inverse[row] -= held * (held[row] / held[axis]);
  }
  for (int row = 0; row < 3; ++row) inverse[row] *= free * free[row];
  SetInverseInertia(*rigid_, inverse);
}

void Body::TakeMotion(float seconds) {
  RigidBody& given = spec_.settings;
  LockInertia();
  const btMatrix3x3& turning = rigid_->getInvInertiaTensorWorld();
  Vector3f linear = FromBullet(ToBullet(given.vVelocity + given.vImpulse / given.fMass) *
                               FreeAxes(given.lockPosition));
  Vector3f angular = FromBullet(ToBullet(given.vAngularVelocity) * FreeAxes(given.lockRotation) +
                                turning * ToBullet(given.vAngularImpulse));
  const bool sound = Within(linear, kMaxSpeed) && Within(angular, kMaxSpeed) &&
                     Within(given.vForce * (seconds / given.fMass), kMaxSpeed) &&
                     Within(FromBullet(turning * ToBullet(given.vTorque)) * seconds, kMaxSpeed);
  if (!sound) linear = angular = given.vForce = given.vTorque = {};
  if (linear != FromBullet(rigid_->getLinearVelocity()) ||
      angular != FromBullet(rigid_->getAngularVelocity()) || given.vForce != Vector3f() ||
      given.vTorque != Vector3f()) {
    rigid_->setLinearVelocity(ToBullet(linear));
    rigid_->setAngularVelocity(ToBullet(angular));
    rigid_->activate();
  }
  halted_ = !sound;
}

bool Body::HaltIfWild() {
  const btTransform& place = rigid_->getWorldTransform();
  if (Within(FromBullet(rigid_->getLinearVelocity()), kMaxSpeed) &&
      Within(FromBullet(rigid_->getAngularVelocity()), kMaxSpeed) &&
      Within(FromBullet(place.getOrigin() - before_step_.getOrigin()), kMaxSpeed) &&
      std::isfinite(place.getBasis().determinant())) {
    return false;
  }
  rigid_->setLinearVelocity({0, 0, 0});
  rigid_->setAngularVelocity({0, 0, 0});
  rigid_->setCenterOfMassTransform(before_step_);
  halted_ = true;
  return true;
}

void Body::Load(const btVector3& gravity, float step) {
  before_step_ = rigid_->getWorldTransform();
  LockInertia();
  if (!rigid_->isActive()) return;
  const RigidBody& given = spec_.settings;
  // Bullet's damping is a share from 0 to 1, which cannot hold a large rate.
  rigid_->setLinearVelocity(rigid_->getLinearVelocity() * std::exp(-given.fLinearDamping * step));
  rigid_->setAngularVelocity(rigid_->getAngularVelocity() *
                             std::exp(-given.fAngularDamping * step));
  if (!given.bDisableGravity) rigid_->applyCentralForce(gravity * given.fMass);
  rigid_->applyCentralForce(ToBullet(given.vForce));
  rigid_->applyTorque(ToBullet(given.vTorque));
}

void Body::StoreTransform(World& world) const {
  const Entity entity = spec_.entity;
  const btTransform pose = Pose();
  Vector3f position = FromBullet(pose.getOrigin());
  Quaternionf rotation = Normalized(FromBullet(pose.getRotation()));
  const Matrix4x4 parent = world.Get<TransformComponent>(entity)->bInheritFromParent
                               ? ComputeWorldMatrix(world, world.Parent(entity))
                               : Matrix4x4();
  const Vector3f own = ScaleOf(world, entity);
  if (parent != Matrix4x4() || own.y < 0 || own.z < 0) {
    const std::optional<Matrix4x4> into_parent = Inverse(parent);
    if (!into_parent) return;
    // Dividing out the entity's own scale leaves no mirroring for `Decompose` to guess at.
    const Vector3f& whole = spec_.placement.scale;
    const Vector3f inherited = {whole.x / own.x, whole.y / own.y, whole.z / own.z};
    const Decomposition local = Decompose(Compose(inherited, rotation, position, *into_parent));
    position = local.position;
    rotation = local.rotation;
  }
  auto& transform = *world.Modify<TransformComponent>(entity);
  transform.position = position;
  transform.rotation = rotation;
}

void Body::Store(World& world) {
  const Entity entity = spec_.entity;
  // The second test finds a body that lies still under a parent that has moved.
  if (!(rigid_->getWorldTransform() == stored_) ||
      ComputeWorldMatrix(world, entity) != spec_.matrix) {
    StoreTransform(world);
    stored_ = rigid_->getWorldTransform();
    spec_.matrix = ComputeWorldMatrix(world, entity);
  }
  const Vector3f linear = FromBullet(rigid_->getLinearVelocity());
  const Vector3f angular = FromBullet(rigid_->getAngularVelocity());
  const RigidBody& old = *world.Get<RigidBody>(entity);
  if (old.vVelocity == linear && old.vAngularVelocity == angular) return;
  RigidBody& body = *world.Modify<RigidBody>(entity);
  body.vVelocity = linear;
  body.vAngularVelocity = angular;
}

}  // namespace warren::physics
