// A shell sends Damage, shields reduce or cancel it, and health takes what is left.

#include "play/placed.h"

namespace tanks {

class BurstShell : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Shell> shell;
    Required<EntityID, FromParentWith<Seat>> seat;
    Required<Team, FromParents> team;
    Required<Arena, FromParents> arena;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Commands commands;
  };
  struct ColliderInputs {
    Required<EntityID> self;
    Optional<Team, FromParents> team;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  COLLIDABLE(WALLS | TANKS)

  static void OnCollision(const Inputs& inputs, Outputs& outputs, const ColliderInputs& other,
                          const warren::Collision& collision) {
    if (other.team.Exists() && other.team.Force()->side != inputs.team->side) {
      inputs.events->handle->RegisterEventWithEntity(*other.self,
                                                     Damage{inputs.shell->damage, *inputs.seat});
    }
    outputs.commands.SpawnEntityFromTemplate(inputs.shell->burst.name, inputs.arena->effects,
                                             Placed(collision.point, Heading(collision.normal)));
    outputs.commands.Destroy(*inputs.self);
  }
};

// Its category is earlier than that of TakeDamage, so it hears the event first.
class AbsorbDamage : public System {
 public:
  struct Inputs {
    Many<Boost> boosts;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)

  static warren::EventResult OnEvent(const Inputs& inputs, Outputs& /*outputs*/, Damage& damage) {
    for (const Boost& boost : inputs.boosts) damage.amount -= boost.shield;
    return damage.amount > 0 ? warren::EventResult::Continue : warren::EventResult::Cancel;
  }
};

class TakeDamage : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<TransformComponent> transform;
    Required<EntityID, FromParentWith<Seat>> seat;
    Required<Arena, FromParents> arena;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Required<Health> health;
    Commands commands;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Damage& damage) {
    Health& health = outputs.health.Modify();
    health.lost += damage.amount;
    if (health.lost < health.max) return;
    inputs.events->handle->RegisterEventWithEntity(*inputs.self,
                                                   Destroyed{*inputs.seat, damage.attacker},
                                                   warren::ON_PARENTS | warren::ON_CHILDREN);
    outputs.commands.SpawnEntityFromTemplate(
        health.explosion.name, inputs.arena->effects,
        Placed(inputs.transform->position, Heading(inputs.transform->rotation)));
    outputs.commands.Destroy(*inputs.self);
  }
};

}  // namespace tanks
