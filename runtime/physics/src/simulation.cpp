#include "simulation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "joint_components.h"
#include "placing.h"
#include "warren/errors.h"
#include "warren/held_exceptions.h"
#include "warren/introspection.h"

namespace warren::physics {
namespace {

bool IsSound(const PhysicsScene& scene) {
  constexpr std::uint32_t kMost = 10000;
  return Within(scene.vGravity, 1e4F) && std::min(scene.uStepsPerSecond, scene.uMaxSteps) > 0 &&
         std::max(scene.uStepsPerSecond, scene.uMaxSteps) <= kMost;
}

}  // namespace

Simulation::Simulation(World& world) : world_(world), faults_(world), survey_(world) {}

void Simulation::Follow() {
  const Survey::Findings findings = survey_.Take();
  engine_->Follow(findings.gone, findings.bodies);
  if (resumed_) Recall();
}

void Simulation::Update(float dt) {
  Follow();
  world_.GetRuntimeData<PhysicsState>(world_.Root())->simulation = this;
  const PhysicsScene scene = ReadScene();
  const float step = 1.0F / static_cast<float>(scene.uStepsPerSecond);
  const std::uint32_t steps = CountSteps(dt, step, scene.uMaxSteps);
  Settle(scene, step * static_cast<float>(std::max(steps, 1U)));
  const double pace = steps > 0 ? TakePace(double{step} * steps) : 1;
  for (std::uint32_t left = steps; left > 0; --left) {
    engine_->Step(step, pace, left,
                  [&](Entity character) { Walk(character, scene.vGravity, step); });
  }
  const Outcome& outcome = engine_->Finish();
  Store(outcome);
  HeldExceptions exceptions(world_);
  for (const JointNews& news : outcome.joints) {
    if (news.breach) exceptions.Hold([&] { StoreJoint(world_, news); });
  }
  exceptions.Hold([&] { ReportFaults(); });
  if (steps > 0) ReportContacts(world_, outcome.contacts);
  Follow();
  AnswerRaycasts(world_, [&](const AsyncRaycastRequest& ray, std::vector<RaycastHit>& hits) {
    hits = engine_->Cast({.position = ray.vFrom}, ray.vTo, {.groups = ray.uFilter}, true);
  });
  exceptions.Rethrow();
}

PhysicsScene Simulation::ReadScene() const {
  const auto* scene = Enabled<PhysicsScene>(world_, world_.Root());
  return scene != nullptr && IsSound(*scene) ? *scene : PhysicsScene();
}

std::uint32_t Simulation::CountSteps(float dt, float step, std::uint32_t most) {
  // Frames that add up to a step must not fall short of it by rounding.
  constexpr double kSlack = 1e-4;
  double& remainder = world_.Modify<PhysicsState>(world_.Root())->fRemainder;
  if (!(std::abs(remainder) <= 1)) remainder = 0;
  const double due = std::max(0.0, std::floor((remainder + dt) / step + kSlack));
  remainder = due > most ? 0 : remainder + dt - due * step;
  share_ = std::clamp(static_cast<float>(remainder / step), 0.0F, 1.0F);
  return due > most ? most : static_cast<std::uint32_t>(due);
}

double Simulation::TakePace(double seconds) {
  constexpr double kLeast = 1e-3;
  PhysicsState& state = *world_.Modify<PhysicsState>(world_.Root());
  const double last = std::exchange(state.fLastRemainder, state.fRemainder);
  const double pace = 1 + (state.fRemainder - last) / seconds;
  return pace > kLeast && pace < 2 ? pace : 1;
}

void Simulation::Settle(const PhysicsScene& scene, float seconds) {
  TieJoints();
  loaded_.reset();
  listeners_.clear();
  ListCollisionListeners(world_, listeners_);
  edited_.clear();
  engine_->Settle(scene.vGravity, seconds, listeners_, edited_);
  for (const Entity entity : edited_) ClearLoads(entity);
}

void Simulation::TieJoints() {
  bool changed = false;
  engine_->ForEachLooseJoint([&](const BodySpec& body, const JointSpec& joint) {
    const BodySpec* other = engine_->Find(joint.other);
    if (!joint.other || other != nullptr) {
      TakeRest(world_, joint, body, other);
      changed = true;
    } else if (!world_.Exists(joint.other)) {
      survey_.Doubt(joint.entity);
      changed = true;
    } else {
      faults_.Report(Code::kBadJoint, joint.entity, TypeOfJoint(joint.kind).name,
                     Cat("holds nothing, as ", Describe(world_, joint.other),
                         " is no body; name the entity that has the RigidBody, or a static "
                         "collider, or none for the world"));
    }
  });
  if (changed) Follow();
}

void Simulation::ClearLoads(Entity entity) {
  const auto* old = Enabled<RigidBody>(world_, entity);
  constexpr Vector3f kNone = {};
  if (old == nullptr || (old->vForce == kNone && old->vTorque == kNone && old->vImpulse == kNone &&
                         old->vAngularImpulse == kNone)) {
    return;
  }
  RigidBody& body = *world_.Modify<RigidBody>(entity);
  body.vForce = body.vTorque = body.vImpulse = body.vAngularImpulse = kNone;
}

void Simulation::Walk(Entity character, const Vector3f& gravity, float step) {
  const Vector3f position = WalkCharacter(world_, *engine_, character, gravity, step);
  engine_->TakeStride(character, *world_.Get<CharacterController>(character), position);
}

Status Simulation::StepCharacter(Entity character, float dt) {
  if (!MayChangeStructure(world_)) {
    return Error(Code::kBadCharacter,
                 "StepCharacter was called inside a system or a hook; call "
                 "it from the host or an exclusive system");
  }
  if (!Within(dt, 0, 1)) {
    return Error(Code::kBadCharacter, "StepCharacter needs a dt from 0 to 1 second");
  }
  Follow();
  const BodySpec* spec = engine_->Find(character);
  if (spec == nullptr || !spec->character) {
    return Error(Code::kBadCharacter, "StepCharacter was given ",
                 world_.Exists(character) ? Describe(world_, character) : "a stale entity",
                 ", which has no CharacterController that is enabled and free of faults");
  }
  if (dt > 0) WalkCharacter(world_, *engine_, character, ReadScene().vGravity, dt);
  return {};
}

void Simulation::Foresee(const std::vector<Entity>& characters, float dt) {
  const PhysicsScene scene = ReadScene();
  const float step = 1.0F / static_cast<float>(scene.uStepsPerSecond);
  const float steps = std::clamp(std::round(dt / step), 1.0F, static_cast<float>(scene.uMaxSteps));
  const bool whole = std::abs(dt / step - steps) < 1e-3F;
  for (int left = static_cast<int>(steps); left > 0; --left) {
    for (const Entity character : characters) {
      if (world_.Get<CharacterController>(character)->bManualStep) continue;
      // `Update` reports what is wrong with one that cannot move.
      if (!StepCharacter(character, whole ? step : std::min(1.0F, dt / steps))) continue;
    }
  }
}

void Simulation::Store(const Outcome& outcome) {
  for (const Movement& movement : outcome.movements) {
    if (!movement.halted) continue;
    faults_.Report(Code::kBadMotion, movement.entity, "RigidBody",
                   "was stopped, as its speed was not a number or past 100000; check its "
                   "velocity, forces and impulses, and avoid extremes of mass and size");
  }
  StoreMovements(world_, *engine_, outcome.movements);
  for (const JointNews& news : outcome.joints) {
    if (!news.breach) StoreJoint(world_, news);
  }
  HoldDescendants();
}

void Simulation::HoldDescendants() {
  const Survey::Findings findings = survey_.Take();
  engine_->Follow(findings.gone, findings.bodies);
  std::vector<Movement> found;
  bool displaced = false;
  for (const BodySpec& spec : findings.bodies) {
    if (spec.motion != Motion::kDynamic || world_.Parent(spec.entity) == world_.Root()) continue;
    found.push_back(engine_->MovementOf(spec.entity));
    displaced = displaced || found.back().place != spec.place;
  }
  if (displaced) StoreMovements(world_, *engine_, found);
}

void Simulation::ReportFaults() {
  survey_.Reader().Report(faults_);
  const auto* scene = Enabled<PhysicsScene>(world_, world_.Root());
  if (scene != nullptr && !IsSound(*scene)) {
    faults_.Report(Code::kBadScene, world_.Root(), "PhysicsScene",
                   "is ignored; keep vGravity within 10000, and uStepsPerSecond and uMaxSteps from "
                   "1 to 10000");
  }
  const unsigned bad = bad_queries_.exchange(0);
  for (unsigned kind = 0; kind < std::size(kQueryNames); ++kind) {
    if ((bad >> kind & 1U) == 0) continue;
    faults_.Report(
        Code::kBadQuery, world_.Root(), "PhysicsQueries",
        Cat("found nothing for a call of ", kQueryNames[kind], "; give it points within ",
            "1e9, a rotation of length 1, and radii and half sizes from 0.001 to 100000"));
  }
  faults_.EndUpdate();
}

void Simulation::Resume(PhysicsState kinematic) {
  resumed_ = std::move(kinematic);
  const auto* state = world_.Get<PhysicsState>(world_.Root());
  loaded_ = state != nullptr ? *state : PhysicsState();
  if (state != nullptr) world_.GetRuntimeData<PhysicsState>(world_.Root())->simulation = this;
}

void Simulation::Recall() {
  const bool everything = !loaded_->bodies.empty();
  engine_->Recall(everything ? *loaded_ : *resumed_, everything);
  resumed_.reset();
}

void Simulation::RememberKinematic(PhysicsState& state) const {
  if (resumed_) {
    state = *resumed_;
  } else {
    engine_->Remember(state, false);
  }
}

void Simulation::Remember(PhysicsState& state, StoreFor purpose) const {
  // A tool that wants the world to repeat must not change its hash.
  const bool everything =
      ReadScene().bRepeatable || (purpose != StoreFor::kHash && MustRepeat(world_));
  if (everything && !loaded_) return engine_->Remember(state, true);
  state = {.fRemainder = state.fRemainder, .fLastRemainder = state.fLastRemainder};
  if (!everything) return;
  state.bodies = loaded_->bodies;
  state.pairs = loaded_->pairs;
  state.vGravity = loaded_->vGravity;
}

}  // namespace warren::physics
