// From a tank's controls to its motion.

#include <algorithm>

#include "play/placed.h"

namespace tanks {

// Keys arrive as an event, whether the player is at this machine or another.
class ObeyPlayer : public System {
 public:
  struct Inputs {
    Required<NetworkOwner, FromParents> player;
  };
  struct Outputs {
    Required<Controls> controls;
  };
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)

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
    Required<RigidBody> body;
  };
  DECLARE_SYSTEM(warren::SYSTEM_PRE_PHYSICS)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    float speed = inputs.tank->speed * inputs.controls->throttle;
    for (const Boost& boost : inputs.boosts) speed *= boost.speed;
    const Vector3f wanted = Direction(Heading(inputs.transform->rotation)) * speed;

    RigidBody& body = outputs.body.Modify();
    body.vVelocity += (wanted - body.vVelocity) * std::min(1.0F, inputs.tank->grip * dt);
    body.vAngularVelocity = {0, 0, Radians(inputs.tank->turn_rate) * inputs.controls->steering};
  }
};

class LeaveTracks : public System {
 public:
  struct Inputs {
    Required<RigidBody> body;
    Required<TransformComponent> transform;
    Required<Arena, FromParents> arena;
  };
  struct Outputs {
    Required<Tank> tank;
    Commands commands;
  };
  DECLARE_SYSTEM(warren::SYSTEM_POST_PHYSICS)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    constexpr float kSpacing = 0.45F;
    Tank& tank = outputs.tank.Modify();
    tank.since_tracks += Length(inputs.body->vVelocity) * dt;
    if (tank.since_tracks < kSpacing) return;
    tank.since_tracks = std::fmod(tank.since_tracks, kSpacing);
    outputs.commands.SpawnEntityFromTemplate(
        tank.tracks.name, inputs.arena->effects,
        Placed(inputs.transform->position, Heading(inputs.transform->rotation)));
  }
};

}  // namespace tanks
