#include <chrono>
#include <thread>

#include "arena.warren.h"
#include "warren/warren.h"

namespace arena {

using Components::Damage, Components::Gun, Components::Health, Components::Hull, Components::Match,
    Components::Stunned;
using warren::Required;

class Drive : public warren::System {
 public:
  struct Inputs {
    Required<Hull> hull;
    Required<Match, warren::FromRoot> match;
  };
  struct Outputs {
    Required<warren::TransformComponent> transform;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  EXCLUSION(warren::IfHas<Stunned, warren::FromSelfOrParents>)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    outputs.transform.Modify().position.x += inputs.hull->speed * dt;
  }
};

class Aim : public warren::System {
 public:
  struct Inputs {
    Required<warren::EntityID> self;
    Required<Health, warren::FromUnderCompInc<Gun>> health;
    Required<warren::TransformComponent, warren::FromParentWith<Hull>> base;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  EXCLUSION(warren::IfHas<Gun, warren::FromParents>)

  static void Run(const Inputs& /*inputs*/, Outputs& /*outputs*/, float /*dt*/) {}
};

class TakeDamage : public warren::System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Damage& damage) {
    if (damage.amount == 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    outputs.health.Modify().points -= damage.amount;
  }
};

class Referee : public warren::System {
 public:
  DECLARE_SYSTEM(warren::SYSTEM_POST_GAMEPLAY)

  static void Run(warren::World& world, float /*dt*/) {
    static std::uint32_t rolls = 0;
    if (auto* dice = world.Modify<Components::Dice>(world.Root())) dice->face = ++rolls;
  }
};

class Score : public warren::System {
 public:
  struct RootInputs {
    Required<Match> match;
  };
  struct RootOutputs {};
  DECLARE_SYSTEM(warren::SYSTEM_POST_GAMEPLAY)

  static void BeginUpdate(const RootInputs& /*inputs*/, RootOutputs& /*outputs*/, float /*dt*/) {}
};

}  // namespace arena

template <>
void warren::OnLoaded<arena::Components::Sound>(Component<arena::Components::Sound>& component,
                                                ComponentLoadHandles& handles,
                                                bool /*bWasPreviouslyCalled*/) {
  if (auto* playing = handles.Get<std::string>()) *playing = component->file;
}
