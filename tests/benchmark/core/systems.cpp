#include "timed.warren.h"
#include "warren/warren.h"

namespace timed {
namespace {

struct Move : warren::System {
  struct Inputs {
    warren::Required<Components::Velocity> velocity;
  };
  struct Outputs {
    warren::Required<Components::Position> position;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    outputs.position.Modify().value += inputs.velocity->value * dt;
  }
};

/// So that the world keeps an index of lingering events.
struct Feel : warren::System {
  struct Inputs {
    warren::Required<warren::ScaleComponent> scale;
    warren::Lingering<Components::Pulse> pulses;
  };
  struct Outputs {
    warren::Required<Components::Velocity> velocity;
  };
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    if (!inputs.pulses.empty()) outputs.velocity.Modify() = {};
  }
};

}  // namespace
}  // namespace timed
