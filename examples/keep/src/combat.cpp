// Targets, blows, bombs and dying.

#include <algorithm>
#include <limits>

#include "keep.h"

namespace keep {

class CountAttackers : public System {
 public:
  struct Inputs {
    Many<EntityID, FromReferrers<&Target::who>> attackers;
  };
  struct Outputs {
    Computed<Threat> threat;
  };
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)
  RUNS_ON(kServer)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.threat.Modify().attackers = static_cast<std::uint32_t>(inputs.attackers.size());
  }
};

// The nearest enemy in sight. Foes share themselves out, since a beset hero counts as further away.
class ChooseTarget : public System {
 public:
  struct Inputs {
    Required<MatrixComponent> place;
    Lookup<MatrixComponent> places;
    Lookup<Threat> threats;
    Service<PhysicsQueries> physics;
  };
  struct Outputs {
    Required<Target> target;
  };
  DECLARE_SYSTEM(SYSTEM_POST_TRANSFORM)
  RUNS_ON(kServer)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const Vector3f at = inputs.place->matrix.Position();
    const PhysicsFilter enemies = {.groups = static_cast<std::uint32_t>(outputs.target->among)};
    Entity best;
    float least = std::numeric_limits<float>::infinity();
    for (const Entity enemy : inputs.physics->Overlap(QueryShape::Sphere(7), at, enemies)) {
      const Vector3f there = inputs.places.Get(enemy)->matrix.Position();
      float cost = Length(there - at);
      if (const Threat* threat = inputs.threats.Get(enemy);
          threat && enemy != outputs.target->who) {
        cost += static_cast<float>(threat->attackers) + 1;
      }
      if (cost >= least || !InSight(*inputs.physics, at, there)) continue;
      least = cost;
      best = enemy;
    }
    if (best != outputs.target->who) outputs.target.Modify().who = best;
  }
};

class Attack : public System {
 public:
  struct Inputs {
    Required<Controls> controls;
    Required<MatrixComponent> place;
    Required<Target> target;
    Optional<MatrixComponent, FromLink<&Target::who>> enemy;
    Many<Item, FromReferrers<&Item::carrier>> carried;
    Required<EntityID, FromRoot> root;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Required<Arms> arms;
    Lookup<Item> items;
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kServer)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    if (outputs.arms->wait > 0) {
      outputs.arms.Modify().wait -= dt;
    } else if ((inputs.controls->bomb && Throw(inputs, outputs)) ||
               (inputs.controls->strike && Strike(inputs, outputs))) {
      outputs.arms.Modify().wait = outputs.arms->seconds;
    }
  }

 private:
  static bool Strike(const Inputs& inputs, const Outputs& outputs) {
    if (!inputs.enemy.Exists()) return false;
    const Vector3f gap = inputs.enemy.Force()->matrix.Position() - inputs.place->matrix.Position();
    if (Length(gap) > kReach) return false;
    Damage blow = {outputs.arms->damage};
    for (const Item& item : inputs.carried) blow.amount += item.damage;
    inputs.events->handle->RegisterEventWithEntity(inputs.target->who, blow);
    return true;
  }

  static bool Throw(const Inputs& inputs, Outputs& outputs) {
    for (std::size_t i = 0; i < inputs.carried.size(); ++i) {
      if (inputs.carried[i].kind != Item_Kind_BOMB) continue;
      const Entity stack = inputs.carried.EntityAt(i);
      if (--outputs.items.Modify(stack)->count == 0) outputs.commands.Destroy(stack);

      const Matrix4x4& place = inputs.place->matrix;
      const Vector3f ahead = Vector3f{0, 0, 1} * place - place.Position();
      const Entity bomb = outputs.commands.SpawnEntityFromTemplate(
          "items/LitBomb", *inputs.root,
          EntityPatch(At(place.Position() + kUp))
              .Change({}, RigidBody{.vVelocity = ahead * 5 + kUp * 3}));
      inputs.events->handle->RegisterEventWithEntity(bomb, Explode{}, ON_ENTITY, {.delay = 1});
      return true;
    }
    return false;
  }
};

class Blast : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Bomb> bomb;
    Required<MatrixComponent> place;
    Lookup<MatrixComponent> places;
    Service<PhysicsQueries> physics;
    Required<EntityID, FromRoot> root;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kServer)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Explode& /*explode*/) {
    const Vector3f at = inputs.place->matrix.Position();
    const QueryShape blast = QueryShape::Sphere(inputs.bomb->radius);
    for (const Entity victim : inputs.physics->Overlap(blast, at, {.groups = HEROES | FOES})) {
      if (!InSight(*inputs.physics, at, inputs.places.Get(victim)->matrix.Position())) continue;
      inputs.events->handle->RegisterEventWithEntity(victim, Damage{inputs.bomb->damage});
    }
    outputs.commands.SpawnEntityFromTemplate("items/Flash", *inputs.root, EntityPatch(At(at)));
    outputs.commands.Destroy(*inputs.self);
  }
};

class TakeDamage : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<MatrixComponent> place;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kServer)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Damage& damage) {
    Health& health = outputs.health.Modify();
    if (health.wounds == health.most) return;
    health.wounds = std::min(health.wounds + damage.amount, health.most);
    if (health.wounds < health.most) return;
    inputs.events->handle->RegisterEventWithEntity(
        *inputs.self, Died{*inputs.self, inputs.place->matrix.Position()},
        ON_ENTITY | ON_PARENTS | ON_CHILDREN);
  }
};

class GoHome : public System {
 public:
  struct Inputs {
    Required<Hero> hero;
  };
  struct Outputs {
    Required<Health> health;
    Required<TransformComponent> transform;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kServer)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Died& /*died*/) {
    OnEvent(inputs, outputs, NewRound{});
  }

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const NewRound& /*round*/) {
    outputs.health.Modify().wounds = 0;
    outputs.transform.Modify().position = inputs.hero->home;
  }
};

}  // namespace keep
