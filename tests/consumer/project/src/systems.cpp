#include <warren/warren.h>

#include "motor.warren.h"

namespace robots {

class Drive : public warren::System {
 public:
  struct Inputs {
    warren::Required<Components::Motor> motor;
  };
  struct Outputs {
    warren::Required<warren::TransformComponent> transform;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    const Components::Motor& motor = *inputs.motor;
    if (!motor.started) return;
    outputs.transform.Modify().position.x +=
        static_cast<float>(motor.power.watts * motor.gear) * dt;
  }
};

}  // namespace robots
