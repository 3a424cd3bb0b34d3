// A turret looks for a target, turns to it and fires. It is a child of its tank, and reads what it
// needs from the tank, the seat and the team above it.

#include <algorithm>

#include "play/placed.h"

namespace tanks {

// The sight lines are cast before the physics step, and answered during it.
class FindTarget : public System {
 public:
  struct Inputs {
    Required<TransformComponent, FromParentWith<Tank>> hull;
    Required<Team, FromParents> team;
    Query<Tank, TransformComponent, Required<Team, FromParents>> tanks;
  };
  struct Outputs {
    Required<Turret> turret;
  };
  DECLARE_SYSTEM(warren::SYSTEM_PRE_PHYSICS)
  RAYCASTER

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Turret& turret = outputs.turret.Modify();
    turret.target = {};
    turret.nearest = turret.range;
    ForEachEnemy(inputs, [&](Entity /*enemy*/, const Vector3f& position) {
      if (Distance(position, inputs.hull->position) > turret.range) return;
      warren::AsyncRaycastRequest ray;
      ray.vFrom = inputs.hull->position;
      ray.vTo = position;
      ray.uFilter = WALLS | TANKS;
      RaycastAsync(inputs, ray);
    });
  }

  static void OnRaycastHit(const Inputs& inputs, Outputs& outputs,
                           const warren::RaycastResult& result) {
    if (result.hits.empty()) return;
    const warren::RaycastHit& hit = result.hits.front();
    ForEachEnemy(inputs, [&](Entity enemy, const Vector3f& /*position*/) {
      if (enemy != hit.entity || hit.distance >= outputs.turret->nearest) return;
      outputs.turret.Modify().target = enemy;
      outputs.turret.Modify().nearest = hit.distance;
    });
  }

 private:
  static void ForEachEnemy(const Inputs& inputs, const auto& visit) {
    inputs.tanks.ForEach([&](Entity tank, const Tank&, const auto& transform, const Team& team) {
      if (team.side != inputs.team->side) visit(tank, transform.position);
    });
  }
};

class Aim : public System {
 public:
  struct Inputs {
    Required<Gun> gun;
    Required<TransformComponent, FromParentWith<Tank>> hull;
    Optional<TransformComponent, FromLink<&Turret::target>> target;
    Optional<RigidBody, FromLink<&Turret::target>> body;
  };
  struct Outputs {
    Required<Turret> turret;
    Required<TransformComponent> transform;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Turret& turret = outputs.turret.Modify();
    float wanted = 0;  // Straight ahead.
    if (inputs.target.Exists() && inputs.body.Exists()) {
      const Vector3f offset = inputs.target.Force()->position - inputs.hull->position;
      const float flight_seconds = Length(offset) / inputs.gun->shell_speed;
      wanted = Heading(offset + inputs.body.Force()->vVelocity * (flight_seconds * turret.lead)) -
               Heading(inputs.hull->rotation);
    }
    const float heading = Heading(outputs.transform->rotation);
    const float error = Wrapped(wanted - heading);
    const float most = Radians(turret.turn_rate) * dt;
    outputs.transform.Modify().rotation = Rotation(heading + std::clamp(error, -most, most));
    turret.on_target = inputs.target.Exists() && std::abs(error) < Radians(6);
  }
};

class Fire : public System {
 public:
  struct Inputs {
    Required<Turret> turret;
    Required<TransformComponent> transform;
    Required<TransformComponent, FromParentWith<Tank>> hull;
    Required<Controls, FromParents> controls;
    Many<Boost, FromParents> boosts;
    Required<EntityID, FromParentWith<Seat>> seat;
    Required<Arena, FromParents> arena;
  };
  struct Outputs {
    Required<Gun> gun;
    Commands commands;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("Aim")
  EXCLUSION(IfHas<Paused, FromRoot>)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    for (const Boost& boost : inputs.boosts) dt *= boost.fire_rate;
    Gun& gun = outputs.gun.Modify();
    gun.cooldown = std::max(0.0F, gun.cooldown - dt);
    const bool triggered =
        inputs.controls->fire || (inputs.controls->fire_at_will && inputs.turret->on_target);
    if (gun.cooldown > 0 || !triggered) return;
    gun.cooldown = gun.reload_seconds;

    const float heading = Heading(inputs.transform->rotation * inputs.hull->rotation);
    EntityPatch muzzle = Placed(inputs.hull->position + Direction(heading) * gun.length, heading);
    outputs.commands.SpawnEntityFromTemplate(gun.flash.name, inputs.arena->effects, muzzle);
    // As a child of the seat, the shell knows its team and outlives the tank.
    outputs.commands.SpawnEntityFromTemplate(
        gun.shell.name, *inputs.seat,
        muzzle.Change({}, RigidBody{.vVelocity = Direction(heading) * gun.shell_speed}));
  }
};

}  // namespace tanks
