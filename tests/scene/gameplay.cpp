#define WARREN_NO_SHORT_MACROS

#include "core/kit.h"
#include "warren/scene.h"
#include "warren/warren.h"

#if defined(DECLARE_SYSTEM) || defined(EXCLUSION) || defined(RUN_AFTER) || defined(RUN_BEFORE) || \
    defined(SERIAL_SYSTEM) || defined(COLLIDABLE) || defined(TRIGGERABLE) || defined(RAYCASTER)
#error "WARREN_NO_SHORT_MACROS must leave only the WARREN_ forms"
#endif

namespace warren {
namespace {

using kit::Components::Actor;
using kit::Components::Target;

/// Each actor drops a spark one unit along, and each entity with a target moves under it.
struct Gameplay : System {
  struct Inputs {
    Required<EntityID> self;
    Optional<Actor> actor;
    Optional<Target> target;
  };
  struct Outputs {
    Commands commands;
  };
  WARREN_DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    if (inputs.actor.Exists()) {
      outputs.commands.SpawnEntityFromTemplate("warren/Temporary", *inputs.self,
                                               EntityPatch(TransformComponent{{1, 0, 0}}));
    }
    if (inputs.target.Exists()) {
      SetParentInPlace(outputs.commands, *inputs.self, inputs.target.Force()->entity);
    }
  }
};

/// Says the x of each selected entity's matrix. A ping also moves the entity along.
struct Lookout : System {
  struct Inputs {
    Required<kit::Selected> selected;
    Required<MatrixComponent> place;
  };
  struct Outputs {
    Optional<TransformComponent> transform;
  };
  struct TriggererInputs {
    Required<MatrixComponent> place;
  };
  WARREN_DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)
  WARREN_TRIGGERABLE

  static void OnTrigger(const Inputs& /*inputs*/, Outputs& /*outputs*/,
                        const TriggererInputs& other, TriggerEventType /*type*/) {
    kit::Say("visitor at", static_cast<int>(other.place->matrix.Position().x));
  }
  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    kit::Say("run at", static_cast<int>(inputs.place->matrix.Position().x));
  }
  static void OnEvent(const Inputs& inputs, Outputs& outputs, const kit::Ping& ping) {
    kit::Say("ping at", static_cast<int>(inputs.place->matrix.Position().x));
    outputs.transform.Force().Modify().position.x += static_cast<float>(ping.value);
  }
};

/// Spawns the template that the root's label names, once, just before `Lookout` runs.
struct Conjure : System {
  WARREN_DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void Run(World& world, float /*dt*/) {
    if (!world.Has<kit::Label>(world.Root())) return;
    world.SpawnEntityFromTemplate(world.Get<kit::Label>(world.Root())->text, world.Root());
    world.Remove<kit::Label>(world.Root());
  }
};

}  // namespace
}  // namespace warren
