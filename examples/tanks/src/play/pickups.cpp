// A pad holds a pickup, which grants a boost to the first tank that touches it.

#include "schema.h"

namespace tanks {

class SupplyPad : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
  };
  struct Outputs {
    Required<Pad> pad;
    Commands commands;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Supply& /*supply*/) {
    if (outputs.pad->pickup) return;
    outputs.pad.Modify().pickup =
        outputs.commands.SpawnEntityFromTemplate(outputs.pad->model.name, *inputs.self);
  }
};

class CollectPickup : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Pickup> pickup;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Commands commands;
  };
  struct TriggererInputs {
    Required<EntityID> self;
    Required<Tank> tank;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  TRIGGERABLE

  static void OnTrigger(const Inputs& inputs, Outputs& outputs, const TriggererInputs& visitor,
                        warren::TriggerEventType type) {
    if (type != warren::TriggerEventType::Enter) return;
    inputs.events->handle->RegisterEventWithEntity(*visitor.self, inputs.pickup->grant);
    outputs.commands.Destroy(*inputs.self);
  }
};

// Boost is a multi component, and each instance has its own lifetime, so boosts stack.
class ReceiveBoost : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Tank> tank;
  };
  struct Outputs {
    Commands commands;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Grant& grant) {
    outputs.commands.Add(*inputs.self, grant.boost, grant.seconds);
  }
};

}  // namespace tanks
