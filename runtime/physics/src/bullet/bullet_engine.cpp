#include <algorithm>
#include <utility>

#include "bullet/edits.h"
#include "bullet/memory.h"
#include "bullet/probes.h"
#include "bullet/walker.h"

namespace warren::physics {
namespace {

Movement MovementFrom(const Body& body) {
  const BodyMemory& memory = body.memory;
  return {.entity = body.spec.entity,
          .pose = {FromBullet(memory.pose.getOrigin()), FromBullet(memory.pose.getRotation())},
          .scale = body.spec.placement.scale,
          .linear = FromBullet(memory.linear),
          .angular = FromBullet(memory.angular),
          .place = memory.place,
          .moved = body.moved,
          .halted = body.halted};
}

class BulletEngine final : public Engine {
 public:
  void Follow(std::span<const Entity> gone, std::span<const BodySpec> bodies) override {
    edits_.Follow(gone, bodies);
  }
  const BodySpec* Find(Entity entity) const override {
    const Body* body = dynamics_.space.Find(entity);
    return body != nullptr ? &body->spec : nullptr;
  }
  void ForEachLooseJoint(FunctionRef<void(const BodySpec&, const JointSpec&)> visit) override {
    edits_.ForEachLooseJoint(visit);
  }

  void Settle(const Vector3f& gravity, float seconds, std::span<const Entity> listeners,
              std::vector<Entity>& edited) override {
    ++dynamics_.update;
    dynamics_.listed.clear();
    dynamics_.listeners.clear();
    dynamics_.signals.clear();
    edits_.Settle(seconds, edited);
    if (std::exchange(dynamics_.gravity, gravity) != gravity) {
      for (const auto& [entity, body] : dynamics_.space.All()) {
        if (body->IsDynamic()) dynamics_.Disturb(*body);
      }
    }
    for (const Entity entity : listeners) {
      Body* body = dynamics_.space.Find(entity);
      if (body == nullptr || std::exchange(body->heard_in, dynamics_.update) == dynamics_.update)
        continue;
      dynamics_.listeners.push_back(body);
    }
  }

  void Step(float seconds, double pace, std::uint32_t left,
            FunctionRef<void(Entity)> walk) override {
    dynamics_.Step(seconds, pace, left, walk);
  }

  Outcome& Finish() override {
    outcome_.movements.clear();
    outcome_.joints.clear();
    outcome_.contacts.swap(dynamics_.signals);
    if (!std::ranges::is_sorted(dynamics_.listed, IsOlder))
      std::ranges::sort(dynamics_.listed, IsOlder);
    for (Body* body : dynamics_.listed) {
      if (body->IsDynamic()) outcome_.movements.push_back(MovementFrom(*body));
      body->moved = body->halted = false;
      for (std::size_t i = 0; i < body->spec.joints.size(); ++i) {
        const JointSpec& joint = body->spec.joints[i];
        outcome_.joints.push_back({joint.entity, joint.kind, joint.position,
                                   std::exchange(body->memory.joints[i].breach, {})});
      }
    }
    return outcome_;
  }

  Movement MovementOf(Entity dynamic) const override {
    return MovementFrom(*dynamics_.space.Find(dynamic));
  }
  void SetPlace(Entity dynamic, std::uint64_t place) override {
    dynamics_.space.Find(dynamic)->memory.place = place;
  }

  Stride Walk(Entity character, const Stride& from, const Vector3f& gravity, float seconds,
              bool carried) const override {
    return WalkThrough(dynamics_.space, *dynamics_.space.Find(character), from, gravity, seconds,
                       carried);
  }

  void TakeStride(Entity character, const CharacterController& controller,
                  const Vector3f& position) override {
    Body& body = *dynamics_.space.Find(character);
    body.spec.character = controller;
    const bool moved = ToBullet(position) != body.pose.getOrigin();
    if (moved) dynamics_.Carry(body, btTransform(body.pose.getBasis(), ToBullet(position)));
    if (moved || controller.vMove != Vector3f()) dynamics_.Wake(body);
  }

  std::vector<RaycastHit> Cast(const Part& shape, const Vector3f& to, const PhysicsFilter& filter,
                               bool all) const override {
    return CastThrough(dynamics_.space, Convex::Of(shape), ToBullet(to) - ToBullet(shape.position),
                       filter, all);
  }
  std::vector<Entity> Overlap(const Part& shape, const PhysicsFilter& filter) const override {
    return FindOverlaps(dynamics_.space, Convex::Of(shape), filter);
  }

  std::optional<Matrix4x4> Rewind(Entity entity, float share) const override {
    const Body& body = *dynamics_.space.Find(entity);
    const btTransform& now = body.memory.pose;
    if (body.moved_in == 0 || body.moved_in != dynamics_.StepCount() ||
        body.pose.getOrigin() != now.getOrigin()) {
      return std::nullopt;
    }
    // A character's rotation is the game's.
    const btVector3 turn = body.IsDynamic()
                               ? AngleOf(body.previous.getRotation() * now.getRotation().inverse())
                               : Zero();
    const btVector3 shift = body.previous(body.local_centre) - now(body.local_centre);
    const btTransform back =
        Displaced(now, body.local_centre, shift * (1 - share), turn * (1 - share)) * now.inverse();
    return Compose({1, 1, 1}, FromBullet(back.getRotation()), FromBullet(back.getOrigin()));
  }

  void Remember(PhysicsState& state, bool everything) const override {
    WriteMemory(dynamics_, everything, state);
  }
  void Recall(const PhysicsState& state, bool everything) override {
    edits_.Recall(state, everything);
  }

 private:
  Dynamics dynamics_;
  Edits edits_{dynamics_};
  Outcome outcome_;
};

}  // namespace

std::unique_ptr<Engine> Engine::Make() { return std::make_unique<BulletEngine>(); }

}  // namespace warren::physics
