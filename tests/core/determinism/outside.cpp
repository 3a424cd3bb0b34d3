#include "core/kit.h"

namespace kit {
namespace {

/// Counts the calls that it gets on a thread that has written to its journal.
struct TouchOutside : System {
  struct Inputs {
    Required<Actor> actor;
  };
  struct Outputs {
    Required<Engine> calls;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  SERIAL_SYSTEM

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    if (!Journal().empty()) ++outputs.calls.Modify().thrust;
  }
};

/// Its results depend on the floating-point mode.
struct Shrink : System {
  struct Inputs {
    Required<Scratch> divisor;
  };
  struct Outputs {
    Required<Speed> speed;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.speed.Modify().value /= static_cast<float>(inputs.divisor->value);
  }
};

}  // namespace
}  // namespace kit
