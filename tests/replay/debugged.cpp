// A system for gdb to stop in.

#include "kit.warren.h"
#include "warren/warren.h"

namespace debugged {

namespace c = kit::Components;

struct Look : warren::System {
  struct Inputs {
    warren::Required<warren::EntityID> self;
    warren::Required<c::Health> health;
    warren::Optional<c::Shield> shield;
    warren::Optional<c::Target> target;
    warren::Changed<c::Speed> speed;
    warren::Required<c::Buff> buff;
    warren::Many<c::Buff> buffs;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) { (void)inputs; }
};

}  // namespace debugged
