#include <algorithm>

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
    const float slack = std::min(dt / 100, 5e-4F);
    Lifetime& left = outputs.lifetime.Modify();
    // The two disagree only when the game has written `remaining`.
    if (static_cast<float>(left.unrounded) != left.remaining) left.unrounded = left.remaining;
    left.unrounded -= dt;
    left.remaining = static_cast<float>(left.unrounded);
    if (left.remaining <= slack) outputs.commands.Destroy(*inputs.self);
  }
};

}  // namespace
}  // namespace warren
