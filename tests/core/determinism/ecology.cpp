// Creatures that breed, fight and die, so that any change in order changes the world.

#include "kit.warren.h"
#include "kit_events.warren.h"
#include "warren/warren.h"

namespace ecology {
namespace {

// NOLINTBEGIN(google-build-using-namespace): the systems are written as a game's would be.
using namespace warren;
using namespace kit::Components;
using namespace kit::Events;
// NOLINTEND(google-build-using-namespace)

int Scramble(int a, int b) { return (a % 9973 * 31 + b % 9973 + 7) % 9973; }

struct Think : System {
  struct Inputs {
    Optional<Counter, FromParents> leader;
    Lingering<Ping> pings;
  };
  struct Outputs {
    Required<Counter> mind;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    int& mind = outputs.mind.Modify().count;
    mind = Scramble(mind, inputs.leader.Exists() ? inputs.leader.Force()->count : 0);
    for (const Ping& ping : inputs.pings) mind = Scramble(mind, ping.value);
  }
};

struct Act : System {
  struct RootInputs {
    Query<Health> creatures;
  };
  struct RootOutputs {
    Required<Fuel> census;
  };
  struct Inputs {
    Required<EntityID> self;
    Required<Counter> mind;
    Required<Health> health;
    Required<Fuel, FromRoot> census;
    Required<EventManagerHandle, FromSelfOrParents> events;
  };
  struct Outputs {
    Optional<Target> child;
    Optional<Shield> shield;
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void BeginUpdate(const RootInputs& inputs, RootOutputs& outputs, float /*dt*/) {
    int& count = outputs.census.Modify().litres = 0;
    inputs.creatures.ForEach([&](Entity /*entity*/, const Health& /*health*/) { ++count; });
  }

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const int mind = inputs.mind->count;
    const Entity self = *inputs.self;
    EventManager& events = *inputs.events->handle;
    if (mind % 97 == 0 && inputs.census->litres < 900) {
      const Entity child = outputs.commands.SpawnEntityFromTemplate("Creature", self);
      outputs.commands.ApplyTemplateToEntity(EntityPatch(Counter{mind + 1}), child);
      if (outputs.child.Exists()) outputs.child.Force().Modify().entity = child;
    }
    if (mind % 59 == 0) events.RegisterEventWithEntity(self, Damage{mind}, ON_ENTITY | ON_PARENTS);
    if (mind % 211 == 0)
      events.RegisterEventWithEntity(self, Ping{mind}, ON_CHILDREN, {0.05F, 0.05F});
    if (mind % 101 == 0) outputs.commands.Add(self, Buff{mind, {}}, 0.1F);
    if (mind % 89 != 0) return;
    outputs.shield.Exists() ? outputs.shield.Force().Ignore() : outputs.commands.Add<Shield>(self);
  }
};

struct Suffer : System {
  struct Inputs {
    Required<EntityID> self;
    Optional<Actor> immortal;
  };
  struct Outputs {
    Required<Health> health;
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Damage& damage) {
    const int points = outputs.health.Modify().points =
        Scramble(outputs.health->points, damage.amount);
    if (points % 23 == 0 && !inputs.immortal.Exists()) outputs.commands.Destroy(*inputs.self);
  }
};

/// Reads other entities' `Speed` and writes its own, so it cannot be split.
struct Chase : System {
  struct Inputs {
    Required<Target> child;
    Lookup<Speed> speeds;
    Optional<Shield> shield;
    Many<Buff> buffs;
  };
  struct Outputs {
    Required<Speed> speed;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    const Speed* other = inputs.speeds.Get(inputs.child->entity);
    float& speed = outputs.speed.Modify().value;
    speed = (speed + (other != nullptr ? other->value : 0)) / 2 + (inputs.shield.Exists() ? dt : 0);
    for (const Buff& buff : inputs.buffs) speed += static_cast<float>(buff.power) * dt;
  }
};

/// Not harmless on unchanged entities, on purpose: over-reporting must not vary either.
struct Wander : System {
  struct Inputs {
    Changed<Health> health;
  };
  struct Outputs {
    Required<TransformComponent> transform;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    outputs.transform.Modify().position.x += static_cast<float>(inputs.health->points % 5) * dt;
  }
};

}  // namespace
}  // namespace ecology
