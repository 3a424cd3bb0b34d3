#include "bullet/edits.h"

#include <algorithm>
#include <utility>

#include "bullet/memory.h"

namespace warren::physics {
namespace {

bool IsNewcomer(const Body* body) { return body->memory.serial == BodyMemory::kNewcomer; }

}  // namespace

void Edits::Note(Body& body) {
  if (body.edit) return;
  body.edit = edited_.size();
  edited_.push_back(&body);
}

void Edits::Follow(std::span<const Entity> gone, std::span<const BodySpec> bodies) {
  Space& space = dynamics_.space;
  for (const Entity entity : gone) {
    Body* body = space.Find(entity);
    if (body == nullptr) continue;
    space.Withdraw(*body);
    Note(*body);
    if (!IsNewcomer(body)) continue;
    // The simulation never knew it, and may never run.
    (edited_[*body->edit] = edited_.back())->edit = body->edit;
    edited_.pop_back();
    space.All().erase(entity);
  }
  for (const BodySpec& spec : bodies) {
    std::unique_ptr<Body>& body = space.All()[spec.entity];
    if (body == nullptr) body = std::make_unique<Body>();
    space.Put(*body, spec);
    Note(*body);
  }
  space.Flush();
}

void Edits::ForEachLooseJoint(FunctionRef<void(const BodySpec&, const JointSpec&)> visit) {
  const auto is_loose = [&](const JointSpec& joint) {
    return !joint.rest.bTaken || (joint.other && dynamics_.space.Find(joint.other) == nullptr);
  };
  const auto doubt = [&](const Body& body) {
    if (std::ranges::any_of(body.spec.joints, is_loose))
      loose_[body.spec.entity.Bits()] = body.spec.entity;
  };
  for (const Body* body : edited_) {
    body->present ? doubt(*body) : dynamics_.links.ForEachPartner(*body, doubt);
  }
  for (auto each = loose_.begin(); each != loose_.end();) {
    const Body* body = dynamics_.space.Find(each->second);
    if (body == nullptr || std::ranges::none_of(body->spec.joints, is_loose)) {
      each = loose_.erase(each);
      continue;
    }
    for (const JointSpec& joint : body->spec.joints) {
      if (is_loose(joint)) visit(body->spec, joint);
    }
    ++each;
  }
}

void Edits::DisturbPartners(const Body& body, bool touching_too) {
  const auto disturb = [&](Body& other) {
    if (other.IsDynamic()) dynamics_.Disturb(other);
  };
  dynamics_.links.ForEachPartner(body, disturb);
  if (!touching_too) return;
  for (const Pair* pair : body.pairs) disturb(pair->Other(body));
}

void Edits::Retire(Body& body) {
  DisturbPartners(body, true);
  while (!body.pairs.empty()) dynamics_.contacts.Remove(*body.pairs.back());
  dynamics_.links.Remove(body);
  dynamics_.Unfile(body);
}

void Edits::Reconcile(Body& body) {
  const BodySpec& spec = body.spec;
  BodyMemory& memory = body.memory;
  const bool reshaped = spec.build != memory.build || spec.place != memory.place;
  const bool rejoined =
      !std::ranges::equal(spec.joints, memory.joints, {}, &JointSpec::other, &JointMemory::other);
  if (!reshaped && !rejoined && spec.fittings == memory.fittings) return;
  if (!(all_wake_ && body.IsStatic())) dynamics_.Disturb(body);
  DisturbPartners(body, reshaped);
  if (rejoined) {
    dynamics_.links.Remove(body);
    memory.joints.clear();
    for (const JointSpec& joint : spec.joints) memory.joints.push_back({joint.other});
    dynamics_.links.Add(body);
    DisturbPartners(body, false);
  }
  // A kinematic body goes from where it was to its transform. Any other is teleported.
  if (spec.motion != Motion::kKinematic || memory.motion != Motion::kKinematic) {
    const bool same = body.IsCharacter() ? body.pose.getOrigin() == memory.pose.getOrigin()
                                         : body.pose == memory.pose;
    if (!same) body.moved_in = 0;
    memory.pose = body.pose;
  }
  if (spec.motion != memory.motion) {
    dynamics_.Unfile(body);
    memory.motion = spec.motion;
    memory.linear = memory.angular = Zero();
    dynamics_.File(body);
  }
  memory.build = spec.build;
  memory.fittings = spec.fittings;
  memory.place = spec.place;
}

void Edits::TakeMotion(Body& body, double seconds) {
  const RigidBody& given = body.spec.settings;
  BodyMemory& memory = body.memory;
  body.force = ToBullet(given.vForce);
  body.torque = ToBullet(given.vTorque);
  // What the simulation has is finer than what it wrote.
  const auto newer = [](const Vector3f& written, const btVector3& own) {
    return written == FromBullet(own) ? own : ToBullet(written);
  };
  btVector3 linear =
      (newer(given.vVelocity, memory.linear) + ToBullet(given.vImpulse) / given.fMass) *
      FreeAxes(given.lockPosition);
  btVector3 angular = newer(given.vAngularVelocity, memory.angular) * FreeAxes(given.lockRotation);
  btVector3 wound = Zero();
  if (given.vAngularImpulse != Vector3f() || !body.torque.isZero()) {
    const btMatrix3x3 turning = body.InverseInertia();
    angular += turning * ToBullet(given.vAngularImpulse);
    wound = turning * body.torque * seconds;
  }
  if (!IsTame(linear) || !IsTame(angular) || !IsTame(wound) ||
      !IsTame(body.force * (seconds / given.fMass))) {
    linear = angular = body.force = body.torque = Zero();
    body.halted = true;
  }
  if (linear != memory.linear || angular != memory.angular || !body.force.isZero() ||
      !body.torque.isZero()) {
    memory.linear = linear;
    memory.angular = angular;
    dynamics_.Disturb(body);
  }
  if (body.halted || FromBullet(linear) != given.vVelocity ||
      FromBullet(angular) != given.vAngularVelocity) {
    dynamics_.List(body);
  }
}

void Edits::Settle(double seconds, std::vector<Entity>& edited) {
  std::vector<Body*> newcomers;
  std::vector<Body*> absent;
  for (Body* body : edited_) {
    body->edit.reset();
    if (!body->present) {
      absent.push_back(body);
    } else if (IsNewcomer(body)) {
      newcomers.push_back(body);
    }
  }
  std::ranges::sort(newcomers, {}, [](const Body* body) { return body->spec.arrival; });
  for (Body* body : newcomers) body->memory.serial = next_serial_++;
  for (Body* body : absent) Retire(*body);
  for (Body* body : edited_) {
    if (!body->present) continue;
    Reconcile(*body);
    if (body->IsDynamic()) TakeMotion(*body, seconds);
    edited.push_back(body->spec.entity);
  }
  edited_.clear();
  all_wake_ = false;
  if (absent.empty()) return;
  dynamics_.visits.DropAbsent();
  std::erase_if(dynamics_.awake, [](const Body* body) { return !body->present; });
  for (const Body* body : absent) dynamics_.space.All().erase(Entity(body->spec.entity));
}

void Edits::Recall(const PhysicsState& state, bool everything) {
  Space::Bodies& all = dynamics_.space.All();
  dynamics_.contacts.Clear();
  dynamics_.links.Clear();
  dynamics_.visits.Clear();
  dynamics_.awake.clear();
  dynamics_.kinematic.clear();
  dynamics_.characters.clear();
  edited_.clear();
  std::erase_if(all, [](const auto& each) { return !each.second->present; });
  for (const auto& [entity, body] : all) {
    body->memory = {};
    body->pairs.clear();
    body->edit.reset();
    body->moved_in = 0;
  }
  ReadMemory(state, dynamics_);
  next_serial_ = state.bodies.size();
  dynamics_.revisit = everything;
  all_wake_ = !everything;
  if (all_wake_) {
    for (const auto& [serial, body] : dynamics_.kinematic) dynamics_.Wake(*body);
  }
  for (const auto& [entity, body] : all) {
    Note(*body);
    if (body->present && body->IsDynamic()) dynamics_.space.Move(*body, body->TruePose());
  }
}

}  // namespace warren::physics
