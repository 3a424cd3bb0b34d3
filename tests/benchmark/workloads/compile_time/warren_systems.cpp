// Ten systems, to time the compiler. entt_systems.cpp has the same ten.

#include "scenario/arithmetic.h"
#include "warren/warren.h"

namespace bench::timed {

using warren::Required;

struct MoveAll : warren::System {
  struct Inputs {
    Required<Velocity> velocity;
  };
  struct Outputs {
    Required<Position> position;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& in, Outputs& out, float dt) {
    Move(out.position.Modify(), *in.velocity, dt);
  }
};

struct CountAll : warren::System {
  struct Inputs {};
  struct Outputs {
    Required<Counter> counter;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& /*in*/, Outputs& out, float /*dt*/) { Count(out.counter.Modify()); }
};

struct SteerAll : warren::System {
  struct Inputs {
    Required<Position> position;
    Required<Counter> counter;
  };
  struct Outputs {
    Required<Velocity> velocity;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& in, Outputs& out, float /*dt*/) {
    Steer(out.velocity.Modify(), *in.position, *in.counter);
  }
};

struct ReviveAll : warren::System {
  struct Inputs {};
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& /*in*/, Outputs& out, float /*dt*/) { Revive(out.health.Modify()); }
};

struct WoundAll : warren::System {
  struct Inputs {
    Required<Damage> damage;
  };
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& in, Outputs& out, float /*dt*/) {
    Wound(out.health.Modify(), *in.damage);
  }
};

struct DressAll : warren::System {
  struct Inputs {
    Required<Health> health;
  };
  struct Outputs {
    Required<Sprite> sprite;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& in, Outputs& out, float /*dt*/) {
    Dress(out.sprite.Modify(), *in.health);
  }
};

struct DrawAll : warren::System {
  struct Inputs {
    Required<Position> position;
    Required<Sprite> sprite;
  };
  struct Outputs {
    Required<Pixel> pixel;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& in, Outputs& out, float /*dt*/) {
    Draw(out.pixel.Modify(), *in.position, *in.sprite);
  }
};

struct PlaceAll : warren::System {
  struct Inputs {
    Required<Local> local;
  };
  struct Outputs {
    Required<Pose> pose;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& in, Outputs& out, float /*dt*/) {
    Place(out.pose.Modify(), *in.local, kOrigin);
  }
};

struct PaintAll : warren::System {
  struct Inputs {
    Required<Team> team;
  };
  struct Outputs {
    Required<Tint> tint;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& in, Outputs& out, float /*dt*/) {
    Paint(out.tint.Modify(), *in.team);
  }
};

struct BlowAll : warren::System {
  struct Inputs {
    Required<Wind> wind;
  };
  struct Outputs {
    Required<Local> local;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& in, Outputs& out, float /*dt*/) {
    Blow(out.local.Modify(), *in.wind);
  }
};

}  // namespace bench::timed
