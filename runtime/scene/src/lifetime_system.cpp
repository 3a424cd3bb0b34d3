#include "warren/commands.h"
#include "warren/components.warren.h"
#include "warren/system.h"

namespace warren {
namespace {

class CountDownLifetime : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
  };
  struct Outputs {
    Required<Lifetime> lifetime;
    Commands commands;
  };

  WARREN_DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    // What rounding leaves over after the last frame is not worth another.
    constexpr float kSlack = 0.01F;
    float& remaining = outputs.lifetime.Modify().remaining;
    remaining -= dt;
    if (remaining <= dt * kSlack) outputs.commands.Destroy(*inputs.self);
  }
};

}  // namespace
}  // namespace warren
