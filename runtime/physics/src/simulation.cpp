#include "simulation.h"

#include <algorithm>
#include <cmath>

#include "bullet_math.h"
#include "probes.h"

namespace warren::physics {
namespace {

/// Moves a kinematic body its share of the way to its transform.
void Guide(Body& body, std::uint32_t left) {
  const btTransform from = body.SteppedPose();
  btTransform to = body.WantedPose();
  if (left > 1) {
    const float share = 1.0F / static_cast<float>(left);
    to = btTransform(from.getRotation().slerp(to.getRotation(), share).normalized(),
                     from.getOrigin().lerp(to.getOrigin(), share));
  }
  body.SetPose(to);
  // Bullet does this for the rest, as it works out their velocities.
  if (!body.Rigid().isInWorld()) body.SetSteppedPose(to);
}

}  // namespace

void Simulation::Update(float dt) {
  const PhysicsScene scene = ReadScene();
  const float step = 1.0F / static_cast<float>(scene.uStepsPerSecond);
  const std::uint32_t steps = CountSteps(dt, step, scene.uMaxSteps);
  ReadBodies(step * static_cast<float>(std::max(steps, 1U)));
  if (std::exchange(gravity_, scene.vGravity) != scene.vGravity) {
    for (const auto& [serial, body] : busy_) body->Rigid().activate();
  }
  contacts_.clear();
  for (std::uint32_t left = steps; left > 0; --left) Step(step, left);
  StoreBodies();
  faults_.EndUpdate();
  if (steps > 0) ReportContacts(world_, contacts_);
  AnswerRaycasts(world_, [&](const AsyncRaycastRequest& ray, std::vector<RaycastHit>& hits) {
    CastRay(dynamics_, ray, hits);
  });
}

PhysicsScene Simulation::ReadScene() {
  constexpr std::uint32_t kMost = 10000;
  const auto* scene = Enabled<PhysicsScene>(world_, world_.Root());
  if (scene == nullptr) return {};
  if (Within(scene->vGravity, 1e4F) && std::min(scene->uStepsPerSecond, scene->uMaxSteps) > 0 &&
      std::max(scene->uStepsPerSecond, scene->uMaxSteps) <= kMost) {
    return *scene;
  }
  faults_.Report(Code::kBadScene, world_.Root(), "PhysicsScene",
                 "is ignored; keep vGravity within 10000, and uStepsPerSecond and uMaxSteps from "
                 "1 to 10000");
  return {};
}

std::uint32_t Simulation::CountSteps(float dt, float step, std::uint32_t most) {
  // Frames that add up to a step must not fall short of it by rounding.
  constexpr double kSlack = 1e-4;
  double& remainder = world_.Modify<PhysicsState>(world_.Root())->fRemainder;
  if (!(std::abs(remainder) <= 1)) remainder = 0;
  const double due = std::max(0.0, std::floor((remainder + dt) / step + kSlack));
  remainder = due > most ? 0 : remainder + dt - due * step;
  return due > most ? most : static_cast<std::uint32_t>(due);
}

void Simulation::ReadBodies(float seconds) {
  const Survey::Findings findings = survey_.Take();
  for (const Entity entity : findings.gone) Remove(entity);
  for (const BodySpec& spec : findings.bodies) {
    std::unique_ptr<Body>& body = bodies_[spec.entity];
    Refresh(body, spec);
    if (body->IsDynamic()) body->TakeMotion(seconds);
    ClearLoads(spec.entity);
  }
  for (const auto& [entity, pose] : std::exchange(resumed_, {})) {
    const auto found = bodies_.find(entity);
    if (found != bodies_.end() && found->second->Spec().motion == Motion::kKinematic) {
      found->second->SetSteppedPose(pose);
    }
  }
  if (std::exchange(busy_has_gaps_, false)) {
    std::erase_if(busy_, [](const Busy& each) { return each.body == nullptr; });
  }
}

void Simulation::Remove(Entity entity) {
  const auto entry = bodies_.extract(entity);
  if (entry.empty()) return;
  SetBusy(*entry.mapped(), false);
  dynamics_.Remove(*entry.mapped());
}

void Simulation::Refresh(std::unique_ptr<Body>& body, const BodySpec& spec) {
  if (body != nullptr && body->IsBuiltFrom(spec)) {
    const bool moved = spec.matrix != body->Spec().matrix;
    body->Follow(spec);
    if (moved) dynamics_.Place(*body, body->WantedPose());
    if (spec.motion == Motion::kStatic) SetBusy(*body, !spec.triggers.empty());
    return;
  }
  auto built = std::make_unique<Body>(spec, body != nullptr ? body->Serial() : next_serial_++);
  if (body != nullptr) {
    if (spec.motion == Motion::kKinematic && body->Spec().motion == Motion::kKinematic) {
      built->SetSteppedPose(body->SteppedPose());
    }
    dynamics_.Remove(*body);
  }
  body = std::move(built);
  dynamics_.Add(*body);
  SetBusy(*body, spec.motion != Motion::kStatic || !spec.triggers.empty());
}

void Simulation::SetBusy(Body& body, bool busy) {
  const auto place = std::partition_point(
      busy_.begin(), busy_.end(), [&](const Busy& each) { return each.serial < body.Serial(); });
  if (place != busy_.end() && place->serial == body.Serial()) {
    place->body = busy ? &body : nullptr;
    busy_has_gaps_ = busy_has_gaps_ || !busy;
  } else if (busy) {
    busy_.insert(place, {body.Serial(), &body});
  }
}

void Simulation::ListKinematicPoses(KinematicPoses& poses) const {
  for (const auto& [serial, body] : busy_) {
    if (body->Spec().motion != Motion::kKinematic) continue;
    poses.emplace_back(body->Spec().entity, body->SteppedPose());
  }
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

void Simulation::Step(float step, std::uint32_t left) {
  for (const auto& [serial, body] : busy_) {
    if (body->IsDynamic()) body->Load(ToBullet(gravity_), step);
    if (body->Spec().motion == Motion::kKinematic) Guide(*body, left);
  }
  dynamics_.Step(step);
  FindCollisions(dynamics_, contacts_);
  for (const auto& [serial, body] : busy_) FindVisitors(dynamics_, *body, contacts_);
}

void Simulation::StoreBodies() {
  by_depth_.clear();
  for (const auto& [serial, body] : busy_) {
    if (!body->IsDynamic()) continue;
    if (body->TakeHalted()) {
      faults_.Report(Code::kBadMotion, body->Spec().entity, "RigidBody",
                     "was stopped, as its speed was not a number or past 100000; check its "
                     "velocity, forces and impulses, and avoid extremes of mass and size");
    }
    std::size_t depth = 0;
    for (Entity above = body->Spec().entity; above; above = world_.Parent(above)) ++depth;
    by_depth_.emplace_back(depth, body);
  }
  std::stable_sort(by_depth_.begin(), by_depth_.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const auto& [depth, body] : by_depth_) body->Store(world_);
}

}  // namespace warren::physics
