#include "spec_reader.h"

#include <algorithm>
#include <cmath>

#include "joint_components.h"
#include "part_reader.h"
#include "warren/introspection.h"

namespace warren::physics {
namespace {

template <class T>
bool IsRemote(const World& world, Entity entity) {
  return world.GetRuntimeData<T>(entity)->remote;
}

Motion MotionOf(const World& world, Entity entity, const RigidBody* body) {
  const bool walks = Enabled<CharacterController>(world, entity) != nullptr;
  if (!walks && (body == nullptr || (!body->bDynamic && !body->bKinematic))) return Motion::kStatic;
  const bool follows = walks ? IsRemote<CharacterController>(world, entity)
                             : body->bKinematic || IsRemote<RigidBody>(world, entity);
  if (follows || Enabled<TransformComponent>(world, entity) == nullptr ||
      Enabled<MatrixComponent>(world, entity) == nullptr) {
    return Motion::kKinematic;
  }
  return walks ? Motion::kCharacter : Motion::kDynamic;
}

/// The scale in a turning body's matrix wavers, which must not count as a change of shape. So where
/// the product of the scales down to it is as good, that is used instead.
void SteadyScale(const World& world, Entity entity, Vector3f& scale) {
  Vector3f product = {1, 1, 1};
  for (; entity; entity = world.Parent(entity)) {
    if (Enabled<MatrixComponent>(world, entity) == nullptr) continue;
    const auto* transform = Enabled<TransformComponent>(world, entity);
    if (transform == nullptr) break;
    product = Scaled(product, ScaleOf(world, entity));
    if (!transform->bInheritFromParent) break;
  }
  for (const auto axis : {&Vector3f::x, &Vector3f::y, &Vector3f::z}) {
    const float steady = std::copysign(product.*axis, scale.*axis);
    if (std::abs(steady - scale.*axis) <= std::abs(steady) * 1e-4F) scale.*axis = steady;
  }
}

bool IsSound(const Decomposition& placement) {
  const Vector3f& scale = placement.scale;
  return Within(placement.position, kMaxDistance) && std::isfinite(placement.rotation.w) &&
         std::isnormal(scale.x * scale.y * scale.z);
}

void Sign(BodySpec& spec) {
  const RigidBody& body = spec.settings;
  Digest build;
  build.Add(spec.motion, spec.masks, body.fMass, body.bDisableGravity, body.bDisableSleep);
  for (const RigidBody::Axes& axes : {body.lockPosition, body.lockRotation}) {
    build.Add(axes.x, axes.y, axes.z);
  }
  for (const Part& part : spec.solids) AddTo(build, part);
  spec.build = build.Value();
  Digest fittings;
  for (const Part& part : spec.triggers) AddTo(fittings, part);
  for (const JointSpec& joint : spec.joints) AddTo(fittings, joint);
  spec.fittings = fittings.Value();
}

}  // namespace

Matrix4x4 SpaceOf(const World& world, Entity entity) {
  const auto* transform = world.Get<TransformComponent>(entity);
  return transform == nullptr || transform->bInheritFromParent
             ? ComputeWorldMatrix(world, world.Parent(entity))
             : Matrix4x4();
}

Entity CarrierOf(const World& world, Entity entity, Matrix4x4& into_carrier) {
  for (; entity && !Carriers::AnyEnabled(world, entity); entity = world.Parent(entity)) {
    if (Enabled<MatrixComponent>(world, entity) == nullptr) continue;
    const auto* local = Enabled<TransformComponent>(world, entity);
    if (local == nullptr || !local->bInheritFromParent) return {};
    into_carrier = into_carrier * Compose(ScaleOf(world, entity), local->rotation, local->position);
  }
  return entity;
}

Entity OwnerOf(const World& world, Entity entity) {
  if (Carriers::AnyEnabled(world, entity)) return entity;
  if (!Fittings::AnyEnabled(world, entity)) return {};
  Matrix4x4 into_carrier;
  const Entity carrier = CarrierOf(world, entity, into_carrier);
  return carrier ? carrier : entity;
}

const char* ProblemWith(const CharacterController& character) {
  if (!Within(character.vMove, kMaxSpeed) || !Within(character.vMomentum, kMaxSpeed) ||
      !Within(character.fJumpSpeed, 0, kMaxSpeed)) {
    return "does not move; keep vMove, vMomentum and fJumpSpeed within 100000";
  }
  if (!Within(character.fStepHeight, 0, kMaxSize) || !Within(character.fMaxSlopeDegrees, 0, 89) ||
      !Within(character.fGravityScale, 0, 1000) || !Within(character.fPushForce, 0, 1e18F)) {
    return "does not move; give an fStepHeight from 0 to 100000, an fMaxSlopeDegrees from 0 to 89, "
           "an fGravityScale from 0 to 1000 and an fPushForce from 0 to 1e18";
  }
  if (!Within(character.vGroundPoint, 2 * kMaxDistance) ||
      !Within(character.vGroundLocal, 2 * kMaxDistance) ||
      !Within(character.vGroundOffset, 2 * kMaxDistance)) {
    return "does not move, as its ground point is damaged; leave that to the simulation";
  }
  return nullptr;
}

void SpecReader::Refuse(const BodySpec& spec, Refusal refusal) {
  refused_[spec.entity.Bits()].push_back(std::move(refusal));
}

template <class Collider>
bool SpecReader::AddCollider(BodySpec& spec, const Site& site) {
  const auto* collider = Enabled<Collider>(world_, site.entity);
  if (collider == nullptr) return true;
  const auto refuse = [&](std::string_view code, std::string problem) {
    Refuse(spec, {code, site.entity, TypeOf<Collider>().name, std::move(problem)});
    return false;
  };
  Part part = {.entity = site.entity,
               .position = collider->vCenter * site.matrix,
               .rotation = site.rotation,
               .material = collider->material};
  Measure(*collider, site.scale, part);
  bool trigger = false;
  if constexpr (requires { collider->bIsTrigger; }) trigger = collider->bIsTrigger;
  if constexpr (requires { forms_.Of(*collider); }) {
    const FormLibrary::Found& found = forms_.Of(*collider);
    if (found.form == nullptr) return refuse(Code::kBadMesh, found.problem);
    part.form = found.form;
  }
  if (part.shape == Shape::kTriangles && (trigger || spec.motion == Motion::kDynamic)) {
    return refuse(Code::kBadMesh,
                  "has no inside, which a trigger or a dynamic body needs, so its body is left "
                  "out; use a MeshCollider with bConvex, or make the body static or kinematic");
  }
  if (const char* problem = ProblemWith(part)) return refuse(Code::kBadCollider, problem);
  (trigger ? spec.triggers : spec.solids).push_back(std::move(part));
  return true;
}

template <class Joint>
void SpecReader::AddJoint(BodySpec& spec, const Site& site) {
  const auto* given = Enabled<Joint>(world_, site.entity);
  if (given == nullptr || (given->other && !world_.Exists(given->other))) return;
  JointSpec joint = {.entity = site.entity,
                     .other = given->other,
                     .anchor = given->vAnchor * site.matrix,
                     .rotation = site.rotation,
                     .break_force = given->breakForce,
                     .collides = given->bCollide};
  if (given->rest.bTaken && given->rest.other == given->other) {
    // A load has left the other body behind, which must not tie this one to the world.
    if (!given->other && !given->rest.bToWorld) return;
    joint.rest = given->rest;
    if (joint.rest.bInParent) {
      const Matrix4x4 parent = SpaceOf(world_, spec.entity);
      joint.rest.position = joint.rest.position * parent;
      joint.rest.rotation = joint.rest.rotation * Decompose(parent).rotation;
    }
  }
  Measure(*given, joint);
  if (site.scale.x < 0) joint.axis.x = -joint.axis.x;
  joint.axis = Normalized(joint.axis) * site.rotation;
  const char* problem = joint.other == spec.entity
                            ? "holds nothing, as it joins its body to itself; name another body"
                            : ProblemWith(joint);
  if (problem != nullptr) {
    return Refuse(spec, {Code::kBadJoint, site.entity, TypeOf<Joint>().name, problem});
  }
  spec.joints.push_back(joint);
}

bool SpecReader::AddFittings(BodySpec& spec, const Site& site) {
  AddJoint<FixedJoint>(spec, site);
  AddJoint<RevoluteJoint>(spec, site);
  AddJoint<PrismaticJoint>(spec, site);
  AddJoint<BallJoint>(spec, site);
  return AddCollider<CapsuleCollider>(spec, site) && AddCollider<SphereCollider>(spec, site) &&
         AddCollider<BoxCollider>(spec, site) && AddCollider<CylinderCollider>(spec, site) &&
         AddCollider<ConeCollider>(spec, site) && AddCollider<MeshCollider>(spec, site) &&
         AddCollider<HeightFieldCollider>(spec, site);
}

void SpecReader::AddCharacter(BodySpec& spec) {
  constexpr float kMinRadius = 0.05F;
  const auto* character = Enabled<CharacterController>(world_, spec.entity);
  if (character == nullptr) return;
  const char* problem = ProblemWith(*character);
  const Part* first = spec.solids.empty() ? nullptr : spec.solids.data();
  if (first == nullptr || first->entity != spec.entity || first->shape != Shape::kCapsule ||
      first->size.x < kMinRadius) {
    problem =
        "does not move; give it a CapsuleCollider that is no trigger, with a radius of 0.05 "
        "or more";
  } else if (Enabled<TransformComponent>(world_, spec.entity) == nullptr ||
             Enabled<MatrixComponent>(world_, spec.entity) == nullptr) {
    problem = "does not move; give it a TransformComponent and a MatrixComponent";
  }
  if (problem == nullptr) {
    spec.character = *character;
  } else {
    Refuse(spec, {Code::kBadCharacter, spec.entity, "CharacterController", problem});
  }
}

bool SpecReader::SettleMass(BodySpec& spec) {
  constexpr float kMinMass = 1e-6F;
  constexpr float kMaxMass = 1e12F;
  constexpr float kMaxDamping = 1e6F;
  RigidBody& body = spec.settings;
  if (body.fDensity > 0 && !spec.solids.empty()) {
    double volume = 0;
    for (const Part& part : spec.solids) volume += VolumeOf(part);
    body.fMass = static_cast<float>(std::min(body.fDensity * volume, 2.0 * kMaxMass));
  }
  const char* problem = nullptr;
  if (!Within(body.fMass, kMinMass, kMaxMass) || !Within(body.fDensity, 0, kMaxMass)) {
    problem =
        "has a bad mass, so it is left out; make fMass, or fDensity times the volume, from "
        "1e-6 to 1e12, or set bDynamic to false";
  } else if (!Within(body.fLinearDamping, 0, kMaxDamping) ||
             !Within(body.fAngularDamping, 0, kMaxDamping)) {
    problem = "has a bad damping, so it is left out; give one from 0 to 1e6";
  }
  if (problem != nullptr) Refuse(spec, {Code::kBadBody, spec.entity, "RigidBody", problem});
  return problem == nullptr;
}

bool SpecReader::Read(Entity entity, std::span<const Entity> limbs, BodySpec& spec) {
  Forget(entity);
  const auto* body = Enabled<RigidBody>(world_, entity);
  const auto* masks = Enabled<CollisionMasks>(world_, entity);
  spec.entity = entity;
  spec.arrival = SerialOf(world_, entity);
  spec.motion = MotionOf(world_, entity, body);
  spec.settings = spec.motion == Motion::kDynamic
                      ? *body
                      : RigidBody{.bEnableCCD = body != nullptr && body->bEnableCCD};
  spec.masks = masks != nullptr ? *masks : CollisionMasks();
  const Matrix4x4 matrix = ComputeWorldMatrix(world_, entity);
  spec.place = DigestOf(matrix);
  spec.placement = Decompose(matrix);
  spec.character.reset();
  spec.solids.clear();
  spec.triggers.clear();
  spec.joints.clear();
  if (!IsSound(spec.placement)) {
    Refuse(spec, {Code::kBadPlace, entity, "transform",
                  "is not finite, is scaled to nothing or is more than 1e9 from the origin, so "
                  "its body is left out; correct it, or destroy what has left the level"});
    return false;
  }
  SteadyScale(world_, entity, spec.placement.scale);
  const Matrix4x4 scaling = Compose(spec.placement.scale, {}, {});
  if (!AddFittings(spec, {entity, scaling, {}, spec.placement.scale})) return false;
  bool sound = true;
  for (const Entity limb : limbs) {
    Matrix4x4 into_body;
    CarrierOf(world_, limb, into_body);
    into_body = into_body * scaling;
    const Decomposition local = Decompose(into_body);
    sound = AddFittings(spec, {limb, into_body, local.rotation, local.scale}) && sound;
  }
  if (!sound || !SettleMass(spec)) return false;
  AddCharacter(spec);
  Sign(spec);
  return true;
}

void SpecReader::Forget(Entity entity) {
  if (!refused_.empty()) refused_.erase(entity.Bits());
}

void SpecReader::Report(Faults& faults) const {
  for (const auto& [body, refusals] : refused_) {
    for (const Refusal& each : refusals) {
      faults.Report(each.code, each.entity, each.component, each.problem);
    }
  }
}

}  // namespace warren::physics
