// A flag is a child of its base, or of the tank that carries it. It leaves a dying tank in answer
// to that tank's last event.

#include "play/placed.h"

namespace tanks {

class MoveFlag : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Team, FromParents> holder;
    Optional<TransformComponent, FromParentWith<Tank>> carrier;
    Optional<EntityID, FromParentWith<Seat>> seat;
    Required<Arena, FromParents> arena;
    Required<EntityID, FromParentWith<Arena>> referee;
    Required<Team, FromLink<&Flag::team>> owner;
    Lookup<MatrixComponent> places;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Required<Flag> flag;
    Required<TransformComponent> transform;
    Commands commands;
  };
  struct TriggererInputs {
    Required<EntityID> tank;
    Required<EntityID, FromParentWith<Seat>> seat;
    Required<Team, FromParents> team;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("Aim", "Fire")
  TRIGGERABLE

  static void OnTrigger(const Inputs& inputs, Outputs& outputs, const TriggererInputs& visitor,
                        warren::TriggerEventType type) {
    if (type != warren::TriggerEventType::Enter || outputs.flag->state == Flag_State_CARRIED)
      return;
    if (visitor.team->side != inputs.holder->side) {
      Put(inputs, outputs, Flag_State_CARRIED, *visitor.tank, {});
      Tell(inputs, outputs, FlagMoved_How_TAKEN, *visitor.seat);
    } else if (outputs.flag->state == Flag_State_DROPPED) {
      PutAtBase(inputs, outputs, Flag_State_HOME, {});
      Tell(inputs, outputs, FlagMoved_How_RETURNED, *visitor.seat);
    }
  }

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    if (outputs.flag->state == Flag_State_DROPPED) {
      if ((outputs.flag.Modify().dropped_seconds += dt) < outputs.flag->return_seconds) return;
      PutAtBase(inputs, outputs, Flag_State_HOME, {});
      Tell(inputs, outputs, FlagMoved_How_RETURNED, {});
    } else if (inputs.carrier.Exists() && inputs.seat.Exists()) {
      const MatrixComponent* base = inputs.places.Get(inputs.holder->base);
      if (base == nullptr) return;
      const Vector3f goal = base->matrix.Position();
      if (Distance(inputs.carrier.Force()->position, goal) > inputs.holder->base_radius) return;
      PutAtBase(inputs, outputs, Flag_State_HOME, {});
      Tell(inputs, outputs, FlagMoved_How_CAPTURED, *inputs.seat.Force());
      outputs.commands.SpawnEntityFromTemplate(outputs.flag->fanfare.name, inputs.arena->effects,
                                               Placed(goal, 0));
    }
  }

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Destroyed& destroyed) {
    if (!inputs.carrier.Exists()) return;
    PutAtBase(inputs, outputs, Flag_State_DROPPED,
              {.position = inputs.carrier.Force()->position, .bInheritFromParent = false});
    Tell(inputs, outputs, FlagMoved_How_DROPPED, destroyed.seat);
  }

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Recall& /*recall*/) {
    PutAtBase(inputs, outputs, Flag_State_HOME, {});
  }

 private:
  static void Put(const Inputs& inputs, Outputs& outputs, Flag::State state, Entity parent,
                  const TransformComponent& transform) {
    outputs.flag.Modify().state = state;
    outputs.flag.Modify().dropped_seconds = 0;
    outputs.transform.Modify() = transform;
    outputs.commands.SetParent(*inputs.self, parent);
    outputs.commands.SetEnabled<warren::SphereCollider>(*inputs.self, state != Flag_State_CARRIED);
  }

  static void PutAtBase(const Inputs& inputs, Outputs& outputs, Flag::State state,
                        const TransformComponent& transform) {
    Put(inputs, outputs, state, inputs.owner->base, transform);
  }

  static void Tell(const Inputs& inputs, Outputs& outputs, FlagMoved::How how, Entity seat) {
    inputs.events->handle->RegisterEventWithEntity(*inputs.referee,
                                                   FlagMoved{how, outputs.flag->team, seat});
  }
};

}  // namespace tanks
