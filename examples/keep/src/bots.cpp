// Foes, and heroes that no player has taken, press the same controls as a player does.

#include "keep.h"

namespace keep {
namespace {

/// Walks straight at a goal in the same room, and otherwise through the doorway.
Controls Towards(const Vector3f& at, Vector3f goal) {
  if (const int rooms = RoomNumber(goal) - RoomNumber(at); rooms != 0) {
    const float way = rooms > 0 ? 1 : -1;
    const float wall = (static_cast<float>(RoomNumber(at)) + way / 2) * kRoomLength;
    goal = {wall + (std::abs(at.z) < 0.6F ? way : -way), 0, 0};
  }
  const Vector3f way = Normalized(Vector3f{goal.x - at.x, 0, goal.z - at.z});
  return {.east = way.x, .south = way.z, .use = true};
}

Controls Fight(const Vector3f& at, const Vector3f& enemy) {
  return Length(enemy - at) > kReach * 0.8F ? Towards(at, enemy) : Controls{.strike = true};
}

}  // namespace

class PlayFoe : public System {
 public:
  struct Inputs {
    Required<Foe> foe;
    Required<Health> health;
    Required<MatrixComponent> place;
    Optional<Coward> coward;
    Optional<MatrixComponent, FromLink<&Target::who>> enemy;
  };
  struct Outputs {
    Required<Controls> controls;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)
  RUNS_ON(kServer)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const Vector3f at = inputs.place->matrix.Position();
    const int lair = 1 + 3 * inputs.health->wounds / inputs.health->most;
    Controls& controls = outputs.controls.Modify();
    // A foe moves only while a hero is near, so the floor ahead of it is always loaded.
    if (!inputs.enemy.Exists()) {
      controls = {};
    } else if (inputs.coward.Exists() && RoomNumber(at - Vector3f{3, 0, 0}) < lair) {
      controls = Towards(at, {static_cast<float>(lair) * kRoomLength, 0, 0});
    } else {
      controls = Fight(at, inputs.enemy.Force()->matrix.Position());
    }
  }
};

class PlayHero : public System {
 public:
  struct Inputs {
    Required<Hero> hero;
    Required<MatrixComponent> place;
    Optional<MatrixComponent, FromLink<&Target::who>> enemy;
    Required<Quest, FromRoot> quest;
    Lookup<MatrixComponent> places;
    Service<PhysicsQueries> physics;
  };
  struct Outputs {
    Required<Controls> controls;
    Random random;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)
  RUNS_ON(kServer)
  RUN_AFTER("PlayFoe")
  EXCLUSION(IfHas<NetworkOwner>)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    // Each aims a little to its own side, so that the two do not walk as one.
    const Vector3f at =
        inputs.place->matrix.Position() - Vector3f{0, 0, inputs.hero->home.z * 0.3F};
    Controls& controls = outputs.controls.Modify();
    if (inputs.enemy.Exists()) {
      const Vector3f enemy = inputs.enemy.Force()->matrix.Position();
      controls = Fight(at, enemy);
      controls.bomb = Length(enemy - at) > 5 && outputs.random.Chance(0.05);
    } else {
      controls = Towards(at, Goal(inputs, at));
    }
  }

 private:
  /// Loot in this room, or else the boss, or else deeper in.
  static Vector3f Goal(const Inputs& inputs, const Vector3f& at) {
    for (const Entity loot :
         inputs.physics->Overlap(QueryShape::Sphere(8), at, {.groups = LOOT, .triggers = true})) {
      const Vector3f there = inputs.places.Get(loot)->matrix.Position();
      if (RoomNumber(there) == RoomNumber(at)) return there;
    }
    const MatrixComponent* boss = inputs.places.Get(inputs.quest->boss);
    return boss != nullptr ? boss->matrix.Position() : Vector3f{3 * kRoomLength, 0, 0};
  }
};

}  // namespace keep
