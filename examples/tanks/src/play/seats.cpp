// A seat gets a new tank when the rules say so.

#include "play/placed.h"

namespace tanks {

class FillSeat : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<MatrixComponent> place;
    Optional<EntityID, FromLink<&Seat::tank>> tank;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Required<Seat> seat;
    Commands commands;
  };
  DECLARE_SYSTEM(warren::SYSTEM_POST_GAMEPLAY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Respawn& respawn) {
    if (outputs.seat->tank) return;
    const warren::Matrix4x4& place = inputs.place->matrix;
    outputs.seat.Modify().tank = outputs.commands.SpawnEntityFromTemplate(
        outputs.seat->model.name, *inputs.self,
        Placed(place.Position(), Heading(place)).Change({}, Bot{.whim = respawn.whim}));
  }

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Recall& /*recall*/) {
    if (!inputs.tank.Exists()) return;
    outputs.commands.Destroy(outputs.seat->tank);
    outputs.seat.Modify().tank = {};
  }

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Destroyed& /*destroyed*/) {
    outputs.seat.Modify().tank = {};
  }

  // A tank can also go without a last event, as when the inspector destroys it.
  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    if (!outputs.seat->tank || inputs.tank.Exists()) return;
    inputs.events->handle->RegisterEventWithEntity(*inputs.self, Destroyed{*inputs.self, {}},
                                                   warren::ON_ENTITY | warren::ON_PARENTS);
  }
};

}  // namespace tanks
