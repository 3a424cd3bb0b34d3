// From a tank's motion to its body, and back.

#include "play/placed.h"

namespace tanks {

class PushBody : public System {
 public:
  struct Inputs {
    Required<Motion> motion;
  };
  struct Outputs {
    Required<RigidBody> body;
  };
  DECLARE_SYSTEM(warren::SYSTEM_PRE_PHYSICS)
  RUN_AFTER("Drive")

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    RigidBody& body = outputs.body.Modify();
    body.vVelocity = inputs.motion->velocity;
    body.vAngularVelocity = {0, 0, inputs.motion->spin};
  }
};

class FeelBody : public System {
 public:
  struct Inputs {
    Required<RigidBody> body;
  };
  struct Outputs {
    Required<Motion> motion;
  };
  DECLARE_SYSTEM(warren::SYSTEM_POST_PHYSICS)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.motion.Modify().velocity = inputs.body->vVelocity;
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
