// Reading what an ancestor, or the whole world, holds.

#include "flecs/tree_trial.h"

namespace bench {
namespace {

/// An `up` term, which is cached with `ChildOf`.
class FlecsUpPaint : public FlecsTree {
 public:
  FlecsUpPaint(const Setup& setup, Kinship kinship) {
    Plant(setup, kinship);
    query_ = world_.query_builder<Tint, const Team>().term_at(1).up().cached().build();
  }

  void Step() override {
    query_.each([](Tint& tint, const Team& team) { Paint(tint, team); });
  }

 private:
  flecs::query<Tint, const Team> query_;
};

/// A walk in the system's own code, which the manual advises instead with `Parent`.
class FlecsWalkPaint : public FlecsTree {
 public:
  explicit FlecsWalkPaint(const Setup& setup) {
    Plant(setup);
    query_ = world_.query_builder<Tint, const flecs::Parent>().cached().build();
  }

  void Step() override {
    query_.each([&](Tint& tint, const flecs::Parent& parent) {
      for (const flecs::Parent* link = &parent; link != nullptr;) {
        const flecs::entity ancestor = Wrap(link->value);
        if (const Team* team = ancestor.try_get<Team>()) return Paint(tint, *team);
        link = ancestor.try_get<flecs::Parent>();
      }
    });
  }

 private:
  flecs::query<Tint, const flecs::Parent> query_;
};

class FlecsCachedPaint : public FlecsTree {
 public:
  explicit FlecsCachedPaint(const Setup& setup) {
    Plant(setup);
    for (const auto id : handles_) {
      if (!Wrap(id).has<Tint>()) continue;
      flecs::entity actor = Wrap(id).parent();
      while (!actor.has<Team>()) actor = actor.parent();
      Wrap(id).set(ActorTeam{&actor.get<Team>()});
    }
    query_ = world_.query_builder<Tint, const ActorTeam>().cached().build();
  }

  void Step() override {
    query_.run(OverColumns<Tint, const ActorTeam>(
        [](Tint& tint, ActorTeam actor) { Paint(tint, *actor.team); }));
  }

 private:
  flecs::query<Tint, const ActorTeam> query_;
};

/// The wind is a singleton.
class FlecsWind : public FlecsTree {
 public:
  explicit FlecsWind(const Setup& setup) {
    world_.component<Wind>().add(flecs::Singleton);
    world_.set(kWind);
    Plant(setup);
    query_ = world_.query_builder<Local>().cached().build();
  }

  void Step() override {
    world_.remove<Wind>();
    Frame();
    world_.set(kWind);
    Frame();
  }

 private:
  void Frame() {
    const Wind* found = world_.try_get<Wind>();
    if (found == nullptr) return;
    query_.run(OverColumns<Local>([wind = *found](Local& local) { Blow(local, wind); }));
  }

  flecs::query<Local> query_;
};

Roster PlainInheriting() {
  return {{"W4", "flecs-plain-childof", Make<FlecsUpPaint, Kinship::kChildOf>},
          {"W4", "flecs-plain-parent", Make<FlecsUpPaint, Kinship::kParent>},
          {"W4", "flecs-plain-walk", Make<FlecsWalkPaint>},
          {"W7", "flecs-plain", Make<FlecsWind>}};
}

Roster TunedInheriting() {
  return {{"W4", "flecs-tuned", Make<FlecsCachedPaint>}, {"W7", "flecs-tuned", Make<FlecsWind>}};
}

const Enrolment kFlecsInheriting(kTuned ? TunedInheriting() : PlainInheriting());

}  // namespace
}  // namespace bench
