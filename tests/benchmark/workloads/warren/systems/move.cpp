// W1's system, which is also the first of W2's.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {
namespace {

using warren::Required;

class MoveSystem : public warren::System {
 public:
  struct Inputs {
    Required<Velocity> velocity;
  };
  struct Outputs {
    Required<Position> position;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Move(outputs.position.Modify(), *inputs.velocity, dt);
  }
};

}  // namespace
}  // namespace bench
