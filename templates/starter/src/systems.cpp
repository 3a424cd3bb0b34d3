#include <warren/warren.h>

#include "components.warren.h"
#include "events.warren.h"

namespace game {

using Components::Ball;
using Components::Gravity;
using Components::Score;
using warren::Required;

// Runs on every entity that has a Ball and a transform, and Gravity somewhere above it.
class Fall : public warren::System {
 public:
  struct Inputs {
    Required<warren::EntityID> self;
    Required<Gravity, warren::FromParents> gravity;
    Required<warren::EventManagerHandle, warren::FromRoot> events;
  };
  struct Outputs {
    Required<Ball> ball;
    Required<warren::TransformComponent> transform;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Ball& ball = outputs.ball.Modify();
    float& height = outputs.transform.Modify().position.y;
    ball.speed -= inputs.gravity->pull * dt;
    height += ball.speed * dt;
    if (height >= 0) return;

    // A system writes only to its own entity. It tells others with an event.
    inputs.events->handle->RegisterEventWithEntity(*inputs.self, Events::Bounced{-ball.speed},
                                                   warren::ON_ENTITY | warren::ON_PARENTS);
    height = 0;
    ball.speed *= -ball.bounciness;
  }
};

class CountBounces : public warren::System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<Score> score;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs,
                      const Events::Bounced& /*bounce*/) {
    ++outputs.score.Modify().bounces;
  }
};

}  // namespace game
