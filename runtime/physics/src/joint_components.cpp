#include "joint_components.h"

#include <cmath>
#include <numbers>

#include "faults.h"
#include "spec_reader.h"

namespace warren::physics {
namespace {

constexpr float kDegree = std::numbers::pi_v<float> / 180;

/// Calls `visit` with a default value of the kind's component.
template <class Visit>
decltype(auto) WithComponent(JointKind kind, const Visit& visit) {
  if (kind == JointKind::kRevolute) return visit(RevoluteJoint());
  if (kind == JointKind::kPrismatic) return visit(PrismaticJoint());
  if (kind == JointKind::kBall) return visit(BallJoint());
  return visit(FixedJoint());
}

void SetMotor(bool enabled, const Vector3f& speed, float strength, JointSpec& spec) {
  if (!enabled) return;
  spec.motor_speed = speed;
  spec.motor_strength = strength;
}

template <class Joint>
void StorePosition(World& world, Entity entity, float Joint::*field, float position) {
  const Joint* old = world.Get<Joint>(entity);
  if (old != nullptr && old->*field != position) world.Modify<Joint>(entity)->*field = position;
}

/// Whether the simulation may move one of its ancestors.
bool IsBelowSimulated(const World& world, Entity entity) {
  while ((entity = world.Parent(entity))) {
    const auto* body = Enabled<RigidBody>(world, entity);
    if (body != nullptr && body->bDynamic && !body->bKinematic) return true;
    if (Enabled<CharacterController>(world, entity) != nullptr) return true;
  }
  return false;
}

}  // namespace

void Measure(const FixedJoint& /*joint*/, JointSpec& spec) { spec.kind = JointKind::kFixed; }

void Measure(const RevoluteJoint& joint, JointSpec& spec) {
  spec.kind = JointKind::kRevolute;
  spec.axis = joint.vAxis;
  spec.low = joint.fMinAngleDegrees * kDegree;
  spec.high = joint.fMaxAngleDegrees * kDegree;
  spec.position = joint.fAngleDegrees * kDegree;
  SetMotor(joint.bEnableMotor, {joint.fMotorDegreesPerSecond * kDegree, 0, 0},
           joint.fMaxMotorTorque, spec);
}

void Measure(const PrismaticJoint& joint, JointSpec& spec) {
  spec.kind = JointKind::kPrismatic;
  spec.axis = joint.vAxis;
  spec.low = joint.fMinDistance;
  spec.high = joint.fMaxDistance;
  SetMotor(joint.bEnableMotor, {joint.fMotorSpeed, 0, 0}, joint.fMaxMotorForce, spec);
}

void Measure(const BallJoint& joint, JointSpec& spec) {
  const auto limit = [](float degrees) { return degrees >= 180 ? INFINITY : degrees * kDegree; };
  spec.kind = JointKind::kBall;
  spec.axis = joint.vAxis;
  spec.high = limit(joint.fMaxTwistDegrees);
  spec.low = -spec.high;
  spec.swing = limit(joint.fMaxSwingDegrees);
  SetMotor(joint.bEnableMotor, joint.vMotorDegreesPerSecond * kDegree, joint.fMaxMotorTorque, spec);
}

const char* ProblemWith(const JointSpec& joint) {
  constexpr float kMaxStrength = 1e18F;
  if (!Within(joint.anchor, kMaxSize) || !Within(Length(joint.axis), 0.5F, 2)) {
    return "holds nothing; give it a vAnchor within 100000 of its body, and a vAxis that is not 0";
  }
  if (!(joint.low <= joint.high && joint.low <= kMaxDistance && joint.high >= -kMaxDistance &&
        joint.swing >= 0)) {
    return "holds nothing, as its limits leave no room; make the lower no more than the upper";
  }
  if (!Within(joint.motor_speed, kMaxSpeed) || !Within(joint.motor_strength, 0, kMaxStrength) ||
      !(joint.break_force.fLinear >= 0 && joint.break_force.fAngular >= 0)) {
    return "holds nothing; give its motor a speed within 100000 and a strength from 0 to 1e18, and "
           "no breakForce below 0";
  }
  const Quaternionf& q = joint.rest.rotation;
  if (!Within(joint.rest.position, 2 * kMaxDistance) || !std::isfinite(joint.position) ||
      !Within(Length(Vector4f{q.x, q.y, q.z, q.w}), 0.5F, 2)) {
    return "holds nothing, as its rest or its angle is damaged; leave those to the simulation";
  }
  return nullptr;
}

void AddTo(Digest& digest, const JointSpec& joint) {
  digest.Add(joint.kind, joint.anchor, joint.rotation, joint.axis, joint.low, joint.high,
             joint.swing, joint.motor_speed, joint.motor_strength, joint.break_force,
             joint.collides, joint.rest.bTaken, joint.rest.position, joint.rest.rotation);
}

const TypeInfo& TypeOfJoint(JointKind kind) {
  return *WithComponent(kind, []<class Joint>(const Joint& /*kind*/) { return &TypeOf<Joint>(); });
}

void TakeRest(World& world, const JointSpec& joint, const BodySpec& body, const BodySpec* other) {
  const Matrix4x4 parent = SpaceOf(world, body.entity);
  const std::optional<Matrix4x4> into_parent =
      other != nullptr || IsBelowSimulated(world, body.entity) ? std::nullopt : Inverse(parent);
  const Decomposition base = other != nullptr ? other->placement
                             : into_parent    ? Decompose(parent)
                                              : Decomposition{};
  const Quaternionf into_base = Inverse(base.rotation);
  const Vector3f& at = body.placement.position;
  WithComponent(joint.kind, [&]<class Joint>(const Joint& /*kind*/) {
    Joint& component = *world.Modify<Joint>(joint.entity);
    component.rest = {
        .bTaken = true,
        .bToWorld = other == nullptr,
        .other = joint.other,
        .position = into_parent ? at * *into_parent : (at - base.position) * into_base,
        .rotation = Normalized(body.placement.rotation * into_base),
        .bInParent = into_parent.has_value()};
    if constexpr (requires { component.fAngleDegrees; }) component.fAngleDegrees = 0;
  });
}

void StoreJoint(World& world, const JointNews& news) {
  if (news.breach) {
    const TypeInfo& type = TypeOfJoint(news.kind);
    if (world.Get(news.entity, type).data == nullptr) return;
    world.Events().RegisterEventWithEntity(news.entity, *news.breach);
    world.Remove(news.entity, type);
  } else if (news.kind == JointKind::kRevolute) {
    StorePosition(world, news.entity, &RevoluteJoint::fAngleDegrees, news.position / kDegree);
  } else if (news.kind == JointKind::kPrismatic) {
    StorePosition(world, news.entity, &PrismaticJoint::fDistance, news.position);
  }
}

}  // namespace warren::physics
