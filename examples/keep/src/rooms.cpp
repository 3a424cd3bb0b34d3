// Which rooms are loaded, who is in which, and the doors between them.

#include <warren/save.h>
#include <warren/scene.h>

#include "keep.h"

namespace keep {

class LoadRoomsNearHeroes : public System {
 public:
  struct Inputs {
    Required<MatrixComponent> place;
    Service<PhysicsQueries> physics;
  };
  struct Outputs {
    Required<Section> section;
  };
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)
  RUNS_ON(kServer)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    // The margin keeps a room from coming and going while a hero stands at the edge.
    const QueryShape near = QueryShape::Sphere(outputs.section->loaded ? 23 : 20);
    const bool wanted =
        !inputs.physics->Overlap(near, inputs.place->matrix.Position(), {.groups = HEROES}).empty();
    if (wanted != outputs.section->loaded) outputs.section.Modify().loaded = wanted;
  }
};

// A foe belongs to the room that it stands in, and so is unloaded with that room.
class ChangeRoom : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Foe> foe;
    Required<MatrixComponent> place;
    Required<EntityID, FromParentWith<Room>> room;
    Service<PhysicsQueries> physics;
  };
  struct Outputs {
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_POST_TRANSFORM)
  RUNS_ON(kServer)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const auto floor = FloorBelow(*inputs.physics, inputs.place->matrix.Position());
    if (floor && floor->entity != *inputs.room) {
      SetParentInPlace(outputs.commands, *inputs.self, floor->entity);
    }
  }
};

class Reach : public System {
 public:
  struct Inputs {
    Required<Controls> controls;
    Required<MatrixComponent> place;
    Service<PhysicsQueries> physics;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kServer)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    if (!inputs.controls->use) return;
    const Vector3f at = inputs.place->matrix.Position();
    for (const Entity thing :
         inputs.physics->Overlap(QueryShape::Sphere(kReach), at, {.groups = USABLE})) {
      inputs.events->handle->RegisterEventWithEntity(thing, Use{at});
    }
  }
};

// A door swings away from whoever opens it, and shuts when it has been left for a while.
class SwingDoor : public System {
 public:
  struct Inputs {
    Required<MatrixComponent> place;
  };
  struct Outputs {
    Required<Door> door;
    Required<RevoluteJoint> hinge;
  };
  DECLARE_SYSTEM(SYSTEM_PRE_PHYSICS)
  RUNS_ON(kServer)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Use& use) {
    Door& door = outputs.door.Modify();
    if (door.degrees == 0) door.degrees = use.from.x < inputs.place->matrix.Position().x ? 95 : -95;
    door.seconds = 5;
  }

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float dt) {
    if (outputs.door->seconds > 0 && (outputs.door.Modify().seconds -= dt) <= 0) {
      outputs.door.Modify().degrees = 0;
    }
    const float speed = 5 * std::round(outputs.door->degrees - outputs.hinge->fAngleDegrees);
    // A door that is left alone can sleep.
    if (speed != outputs.hinge->fMotorDegreesPerSecond) {
      outputs.hinge.Modify().fMotorDegreesPerSecond = speed;
    }
  }
};

}  // namespace keep
