// A bot plans a few times a second, and steers every frame. It has the same controls as a player.

#include <algorithm>
#include <optional>
#include <vector>

#include "plane.h"
#include "play/route.h"
#include "schema.h"

namespace tanks {

class PlanRoute : public System {
 public:
  struct Inputs {
    Required<TransformComponent> transform;
    Required<Seat, FromParents> seat;
    Required<Team, FromParents> team;
    Query<Flag, MatrixComponent, Optional<Seat, FromParents>> flags;
    Query<Post, MatrixComponent, Required<Team, FromParents>> posts;
    Query<Pickup, MatrixComponent> pickups;
    Query<Wall, MatrixComponent> walls;
    Lookup<Team> teams;
    Lookup<MatrixComponent> places;
  };
  struct Outputs {
    Required<Bot> bot;
  };
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)
  EXCLUSION(IfHas<NetworkOwner, FromParents>, IfHas<Paused, FromRoot>)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Bot& bot = outputs.bot.Modify();
    if ((bot.next_plan -= dt) > 0) return;
    bot.next_plan = bot.think_seconds;

    std::vector<Obstacle> walls;
    inputs.walls.ForEach([&](Entity, const Wall&, const MatrixComponent& place) {
      walls.push_back({place.matrix.Position(), HalfSize(place.matrix)});
    });
    bot.waypoint =
        NextWaypoint(walls, inputs.transform->position, ChooseGoal(inputs, bot), bot.clearance);
  }

 private:
  struct Sighting {
    Vector3f at = {};
    Flag::State state = Flag_State_HOME;
    bool on_board = false;
  };

  static Vector3f ChooseGoal(const Inputs& inputs, Bot& bot) {
    Sighting ours;
    Sighting theirs;
    inputs.flags.ForEach([&](Entity, const Flag& flag, const auto& place, const Seat* carrier) {
      const Team* owner = inputs.teams.Get(flag.team);
      (owner != nullptr && owner->side == inputs.team->side ? ours : theirs) =
          Sighting{place.matrix.Position(), flag.state,
                   carrier != nullptr && carrier->tank == inputs.seat->tank};
    });
    const Vector3f here = inputs.transform->position;
    const bool guard = inputs.seat->role == Role_GUARD;

    const MatrixComponent* base = inputs.places.Get(inputs.team->base);
    if (theirs.on_board && base != nullptr) return base->matrix.Position();
    if (theirs.state != Flag_State_CARRIED && Distance(here, theirs.at) < bot.greed) {
      return theirs.at;
    }
    if (ours.state != Flag_State_HOME && (guard || Distance(here, ours.at) < bot.greed)) {
      return ours.at;
    }
    if (const auto pickup = NearestPickup(inputs, bot.greed)) return *pickup;
    if (guard || (!bot.committed && theirs.state == Flag_State_HOME)) return NextPost(inputs, bot);
    // While a friend has their flag, hunt whoever has ours, or else be an escort.
    const bool hunt = theirs.state == Flag_State_CARRIED && ours.state != Flag_State_HOME;
    return hunt ? ours.at : theirs.at;
  }

  static std::optional<Vector3f> NearestPickup(const Inputs& inputs, float reach) {
    std::optional<Vector3f> nearest;
    inputs.pickups.ForEach([&](Entity, const Pickup&, const MatrixComponent& place) {
      const float distance = Distance(place.matrix.Position(), inputs.transform->position);
      if (distance >= reach) return;
      reach = distance;
      nearest = place.matrix.Position();
    });
    return nearest;
  }

  static Vector3f NextPost(const Inputs& inputs, Bot& bot) {
    std::vector<Vector3f> posts;
    inputs.posts.ForEach([&](Entity, const Post& post, const auto& place, const Team& team) {
      if (team.side != inputs.team->side || post.role != inputs.seat->role) return;
      posts.push_back(place.matrix.Position());
    });
    const Vector3f here = inputs.transform->position;
    const Vector3f post = posts.empty() ? here : posts[bot.whim % posts.size()];
    if (Distance(here, post) < 3) {
      bot.committed = true;
      ++bot.whim;
    }
    return post;
  }
};

class FollowRoute : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<TransformComponent> transform;
    Required<RigidBody> body;
    Query<Tank, TransformComponent> tanks;
  };
  struct Outputs {
    Required<Bot> bot;
    Required<Controls> controls;
  };
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)
  RUN_AFTER("PlanRoute")
  EXCLUSION(IfHas<NetworkOwner, FromParents>)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Bot& bot = outputs.bot.Modify();
    const Vector3f here = inputs.transform->position;
    Vector3f way = Normalized(bot.waypoint - here);
    inputs.tanks.ForEach([&](Entity tank, const Tank&, const TransformComponent& other) {
      constexpr float kElbowRoom = 4;
      const Vector3f away = here - other.position;
      if (tank == *inputs.self || Length(away) > kElbowRoom) return;
      // Everyone gives way to the same side, so two that meet head on pass each other.
      way += Normalized(away + Vector3f{away.y, -away.x, 0}) * (1 - Length(away) / kElbowRoom);
    });
    const float error = Wrapped(Heading(way) - Heading(inputs.transform->rotation));

    // After a second of getting nowhere, back away for half of one.
    const bool moving = Length(inputs.body->vVelocity) > 0.6F;
    bot.stuck = bot.stuck >= 0 && moving ? 0 : bot.stuck + dt;
    if (bot.stuck > 1) bot.stuck = -0.5F;

    outputs.controls.Modify() = {.throttle = bot.stuck < 0 ? -1 : std::max(0.0F, std::cos(error)),
                                 .steering = std::clamp(error * 3, -1.0F, 1.0F),
                                 .fire_at_will = true};
  }
};

}  // namespace tanks
