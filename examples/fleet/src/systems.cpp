#include <warren/warren.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "components.warren.h"
#include "events.warren.h"

namespace fleet {

using Components::Camera;
using Components::Engine;
using Components::Gun;
using Components::Magazine;
using Components::Orders;
using Components::Turret;
using warren::FromParents;
using warren::Required;

// Runs on every entity that has an Engine and a transform, and Orders somewhere above it.
class Sail : public warren::System {
 public:
  struct Inputs {
    Required<Engine> engine;
    Required<Orders, FromParents> orders;
  };
  struct Outputs {
    Required<warren::TransformComponent> transform;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    outputs.transform.Modify().position.z +=
        inputs.engine->top_speed * inputs.orders->throttle * dt;
  }
};

class TurnTurret : public warren::System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<Turret> turret;
    Required<warren::TransformComponent> transform;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float dt) {
    Turret& turret = outputs.turret.Modify();
    turret.bearing += turret.degrees_per_second * dt;
    const float half_angle = turret.bearing * std::numbers::pi_v<float> / 360;
    outputs.transform.Modify().rotation = {0, std::sin(half_angle), 0, std::cos(half_angle)};
  }
};

// A gun can read its ship's magazine, but a system writes only to its own entity. So it sends an
// event up the tree.
class Fire : public warren::System {
 public:
  struct Inputs {
    Required<warren::EntityID> self;
    Required<Magazine, FromParents> magazine;
    Required<warren::EventManagerHandle, FromParents> events;
  };
  struct Outputs {
    Required<Gun> gun;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Gun& gun = outputs.gun.Modify();
    gun.seconds_since_shot += dt;
    if (gun.seconds_since_shot < gun.reload_seconds || inputs.magazine->shells == 0) return;
    gun.seconds_since_shot = 0;
    inputs.events->handle->RegisterEventWithEntity(*inputs.self, Events::ShotFired{},
                                                   warren::ON_PARENTS);
  }
};

class SpendShells : public warren::System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<Magazine> magazine;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Events::ShotFired& shot) {
    outputs.magazine.Modify().shells -= std::min(shot.shells, outputs.magazine->shells);
  }
};

class WidenView : public warren::System {
 public:
  struct Inputs {
    Required<Engine, FromParents> engine;
    Required<Orders, FromParents> orders;
  };
  struct Outputs {
    Required<Camera> camera;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void LateUpdate(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.camera.Modify().field_of_view = 60 + inputs.engine->top_speed * inputs.orders->throttle;
  }
};

}  // namespace fleet
