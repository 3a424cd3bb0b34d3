// From a player's keys to a tank's motion. A client runs these too, on its own tank.

#include <algorithm>

#include "plane.h"
#include "schema.h"

namespace tanks {

// Keys arrive as an event from the window. On a client, the network then sends the controls on.
class ObeyPlayer : public System {
 public:
  struct Inputs {
    Required<NetworkOwner, FromParents> player;
  };
  struct Outputs {
    Required<Controls> controls;
  };
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)
  RUNS_ON(kBoth)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Steer& steer) {
    outputs.controls.Modify() = steer.controls;
  }
};

class Drive : public System {
 public:
  struct Inputs {
    Required<Tank> tank;
    Required<Controls> controls;
    Required<TransformComponent> transform;
    Many<Boost> boosts;
  };
  struct Outputs {
    Required<Motion> motion;
  };
  DECLARE_SYSTEM(warren::SYSTEM_PRE_PHYSICS)
  RUNS_ON(kPredicted)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    float speed = inputs.tank->speed * inputs.controls->throttle;
    for (const Boost& boost : inputs.boosts) speed *= boost.speed;
    const Vector3f wanted = Direction(Heading(inputs.transform->rotation)) * speed;

    Motion& motion = outputs.motion.Modify();
    motion.velocity += (wanted - motion.velocity) * std::min(1.0F, inputs.tank->grip * dt);
    motion.spin = Radians(inputs.tank->turn_rate) * inputs.controls->steering;
  }
};

// Only the server simulates the tank's body, so this stands in for it on the client. It knows of
// walls, and the server corrects it for the rest.
class ForeseeBody : public System {
 public:
  struct Inputs {
    Required<warren::NetworkPredicted> predicted;
    Required<warren::SphereCollider> hull;
    Query<Wall, MatrixComponent> walls;
  };
  struct Outputs {
    Required<Motion> motion;
    Required<TransformComponent> transform;
  };
  DECLARE_SYSTEM(warren::SYSTEM_PHYSICS)
  RUNS_ON(kPredicted)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Motion& motion = outputs.motion.Modify();
    TransformComponent& pose = outputs.transform.Modify();
    pose.position += motion.velocity * dt;
    pose.rotation = Rotation(Heading(pose.rotation) + motion.spin * dt);
    inputs.walls.ForEach([&](Entity, const Wall&, const MatrixComponent& place) {
      const Vector3f half = HalfSize(place.matrix);
      const Vector3f offset = pose.position - place.matrix.Position();
      const Vector3f away = {offset.x - std::clamp(offset.x, -half.x, half.x),
                             offset.y - std::clamp(offset.y, -half.y, half.y), 0};
      const float gap = Length(away);
      if (gap == 0 || gap >= inputs.hull->fRadius) return;
      const Vector3f normal = away / gap;
      pose.position += normal * (inputs.hull->fRadius - gap);
      motion.velocity -= normal * std::min(0.0F, Dot(motion.velocity, normal));
    });
  }
};

}  // namespace tanks
