// The small world's 50 systems.

#include <tuple>

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {

struct MoveTerms : warren::System {
  struct Inputs {
    warren::Required<Velocity> velocity;
  };
  struct Outputs {
    warren::Required<Position> position;
  };

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Move(outputs.position.Modify(), *inputs.velocity, dt);
  }
};

struct CountTerms : warren::System {
  struct Inputs {};
  struct Outputs {
    warren::Required<Counter> counter;
  };

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    Count(outputs.counter.Modify());
  }
};

struct WoundTerms : warren::System {
  struct Inputs {
    warren::Required<Damage> damage;
  };
  struct Outputs {
    warren::Required<Health> health;
  };

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Wound(outputs.health.Modify(), *inputs.damage);
  }
};

template <int kNumber>
class Small
    : public std::tuple_element_t<kNumber % 3, std::tuple<MoveTerms, CountTerms, WoundTerms>> {
 public:
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
};

// clang-format off
#define SMALL_5(n) template class Small<(n)>; template class Small<(n) + 1>; \
  template class Small<(n) + 2>; template class Small<(n) + 3>; template class Small<(n) + 4>;
#define SMALL_25(n) SMALL_5(n) SMALL_5((n) + 5) SMALL_5((n) + 10) \
  SMALL_5((n) + 15) SMALL_5((n) + 20)
SMALL_25(0) SMALL_25(25)
// clang-format on

}  // namespace bench
