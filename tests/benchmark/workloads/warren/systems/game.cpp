// W2's systems, after MoveSystem.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {
namespace {

using warren::Required;

class CountSystem : public warren::System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<Counter> counter;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("MoveSystem")

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    Count(outputs.counter.Modify());
  }
};

class SteerSystem : public warren::System {
 public:
  struct Inputs {
    Required<Position> position;
    Required<Counter> counter;
  };
  struct Outputs {
    Required<Velocity> velocity;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("CountSystem")

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Steer(outputs.velocity.Modify(), *inputs.position, *inputs.counter);
  }
};

class HealthSystem : public warren::System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("SteerSystem")

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    Revive(outputs.health.Modify());
  }
};

class DamageSystem : public warren::System {
 public:
  struct Inputs {
    Required<Damage> damage;
  };
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("HealthSystem")

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Wound(outputs.health.Modify(), *inputs.damage);
  }
};

class SpriteSystem : public warren::System {
 public:
  struct Inputs {
    Required<Health> health;
  };
  struct Outputs {
    Required<Sprite> sprite;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("DamageSystem")

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Dress(outputs.sprite.Modify(), *inputs.health);
  }
};

class DrawSystem : public warren::System {
 public:
  struct Inputs {
    Required<Position> position;
    Required<Sprite> sprite;
  };
  struct Outputs {
    Required<Pixel> pixel;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("SpriteSystem")

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Draw(outputs.pixel.Modify(), *inputs.position, *inputs.sprite);
  }
};

}  // namespace
}  // namespace bench
