#define WARREN_NO_SHORT_MACROS

#include "kit.warren.h"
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

}  // namespace
}  // namespace warren
