// Reading what an ancestor, or the whole world, holds.

#include "entt/tree_trial.h"
#include "scenario/peer_caches.h"

namespace bench {
namespace {

struct Ancestry {
  static constexpr bool in_place_delete = true;  // NOLINT(readability-identifier-naming)

  const Ancestry* parent;
  entt::entity entity;
};

/// Each leaf follows parent pointers until it meets a `Team`.
class EnttPaint : public EnttTree {
 public:
  explicit EnttPaint(const Setup& setup) {
    Plant(Forest(setup.entities), Order::kDepthFirst,
          [&](const Node& node, entt::entity entity, entt::entity parent) {
            Furnish(node, Adder(entity));
            Adder(entity)(Ancestry{
                parent != entt::null ? &registry_.get<Ancestry>(parent) : nullptr, entity});
          });
  }

  void Step() override {
    const auto teams = registry_.view<Team>();
    registry_.view<Tint, Ancestry>().each(
        [&](Tint& tint, const Ancestry& own) { Paint(tint, TeamAbove(own, teams)); });
  }

 protected:
  static const Team& TeamAbove(const Ancestry& own, const auto& teams) {
    const Ancestry* above = own.parent;
    while (!teams.contains(above->entity)) above = above->parent;
    return teams.template get<Team>(above->entity);
  }
};

/// Each leaf points to its team, from a storage in the same order as the tints'.
class EnttCachedPaint : public EnttPaint {
 public:
  explicit EnttCachedPaint(const Setup& setup) : EnttPaint(setup) {
    for (const auto [leaf, tint] : registry_.storage<Tint>().reach()) {
      Adder(leaf)(ActorTeam{&TeamAbove(registry_.get<Ancestry>(leaf), registry_.view<Team>())});
    }
  }

  void Step() override {
    EachPacked<Tint, ActorTeam>(registry_.storage<Tint>().size(),
                                [](Tint& tint, ActorTeam actor) { Paint(tint, *actor.team); });
  }
};

/// The wind is a context variable, which is EnTT's singleton.
class EnttWind : public EnttTree {
 public:
  explicit EnttWind(const Setup& setup) {
    Plant(Forest(setup.entities));
    registry_.ctx().emplace<Wind>(kWind);
  }

  void Step() override {
    registry_.ctx().erase<Wind>();
    Frame();
    registry_.ctx().emplace<Wind>(kWind);
    Frame();
  }

 private:
  void Frame() {
    const Wind* found = registry_.ctx().find<Wind>();
    if (found == nullptr) return;
    const auto blow = [wind = *found](Local& local) { Blow(local, wind); };
    kTuned ? EachPacked<Local>(handles_.size(), blow) : registry_.view<Local>().each(blow);
  }
};

Roster PlainInheriting() {
  return {{"W4", "entt-plain", Make<EnttPaint>}, {"W7", "entt-plain", Make<EnttWind>}};
}

Roster TunedInheriting() {
  return {{"W4", "entt-tuned", Make<EnttCachedPaint>}, {"W7", "entt-tuned", Make<EnttWind>}};
}

const Enrolment kEnttInheriting(kTuned ? TunedInheriting() : PlainInheriting());

}  // namespace
}  // namespace bench
