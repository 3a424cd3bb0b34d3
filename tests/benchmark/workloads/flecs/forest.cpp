// Trees use the `Parent` storage, which flecs's manual advises for small, deep hierarchies. W11 is
// left out, because flecs supports a depth of 128 (FLECS_DAG_DEPTH_MAX).

#include "scenario/forest.h"

#include <algorithm>
#include <numeric>

#include "flecs/flecs_trial.h"
#include "flecs/spawning.h"
#include "scenario/peer_caches.h"

namespace bench {
namespace {

class FlecsTree : public FlecsTrial {
 public:
  std::uint64_t Checksum() override { return TreeChecksum(handles_, Getter()); }

 protected:
  /// Creates the forest level by level, so that entity ids follow the order of iteration.
  void Plant(const Setup& setup) {
    const Tree tree = Forest(setup.entities);
    std::vector<std::uint32_t> order(tree.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t node) { return tree[node].depth; });
    handles_.resize(tree.size());
    for (const std::uint32_t node : order) {
      const flecs::Parent parent = {handles_[tree[node].parent]};
      const flecs::entity entity = node == 0 ? world_.entity() : world_.entity(parent, nullptr);
      Furnish(tree[node], Adder(entity));
      handles_[node] = entity;
    }
  }

  template <class... T>
  flecs::query<T...> ParentsFirst() {
    return world_.query_builder<T...>()
        .group_by(flecs::ParentDepth)
        .query_flags(EcsQueryGroupByOrdered)
        .cached()
        .build();
  }

  flecs::entity Root() const { return Wrap(handles_[0]); }

  void PlaceRoot() {
    Drift(Root().get_mut<Local>());
    Place(Root().get_mut<Pose>(), Root().get<Local>(), kOrigin);
  }
};

/// The manual's loop for this storage: group by depth, and get the parent's component.
class FlecsPlace : public FlecsTree {
 public:
  explicit FlecsPlace(const Setup& setup) { Plant(setup); }

  void Step() override {
    PlaceRoot();
    query_.each([&](Pose& pose, const Local& local, const flecs::Parent& parent) {
      Place(pose, local, Wrap(parent.value).get<Pose>());
    });
  }

 protected:
  void Reparent(flecs::entity entity, flecs::entity parent) { entity.set(flecs::Parent{parent}); }

 private:
  flecs::query<Pose, const Local, const flecs::Parent> query_ =
      ParentsFirst<Pose, const Local, const flecs::Parent>();
};

/// For a tree that never changes: a pointer into the parent's table.
class FlecsPointers : public FlecsTree {
 public:
  explicit FlecsPointers(const Setup& setup) {
    Plant(setup);
    for (std::size_t i = 1; i < handles_.size(); ++i) Wrap(handles_[i]).add<ParentPose>();
    query_.each([](flecs::entity entity, Pose& /*pose*/, const Local& /*local*/,
                   ParentPose& parent) { parent.pose = &entity.parent().get<Pose>(); });
  }

  void Step() override {
    PlaceRoot();
    query_.run(OverColumns<Pose, const Local, ParentPose>(
        [](Pose& pose, const Local& local, ParentPose parent) {
          Place(pose, local, *parent.pose);
        }));
  }

 private:
  flecs::query<Pose, const Local, ParentPose> query_ =
      ParentsFirst<Pose, const Local, ParentPose>();
};

/// For a tree that changes: `Sparse` matrices never move, so pointers to them survive a change of
/// table, and a `DontFragment` highlight moves no row.
class FlecsStablePointers : public FlecsTree {
 public:
  explicit FlecsStablePointers(const Setup& setup) {
    world_.component<Pose>().add(flecs::Sparse);
    world_.component<Highlight>().add(flecs::DontFragment);
    Plant(setup);
    for (std::size_t i = 1; i < handles_.size(); ++i) {
      const flecs::entity entity = Wrap(handles_[i]);
      entity.set(Poses{&entity.get_mut<Pose>(), &entity.parent().get<Pose>()});
    }
  }

  void Step() override {
    PlaceRoot();
    query_.run([](flecs::iter& it) {
      while (it.next()) {
        const Poses* poses = &it.field<const Poses>(0)[0];
        const Local* locals = &it.field<const Local>(1)[0];
        for (std::size_t row = 0, count = it.count(); row < count; ++row) {
          const Poses& later = poses[std::min(row + kPrefetchRows, count - 1)];
          __builtin_prefetch(later.own);
          __builtin_prefetch(later.parent);
          Place(*poses[row].own, locals[row], *poses[row].parent);
        }
      }
    });
  }

 protected:
  void Reparent(flecs::entity entity, flecs::entity parent) {
    entity.set(flecs::Parent{parent});
    entity.get_mut<Poses>().parent = &parent.get<Pose>();
  }

 private:
  struct Poses {
    Pose* own;
    const Pose* parent;
  };

  flecs::query<const Poses, const Local> query_ = ParentsFirst<const Poses, const Local>();
};

template <class Placing>
class FlecsChurn : public Placing {
 public:
  explicit FlecsChurn(const Setup& setup) : Placing(setup), churn_(setup.entities) {}

  void Step() override {
    const auto node = [&](std::uint32_t i) { return this->Wrap(this->handles_[i]); };
    for (const Churn::Edit& edit : churn_.NextFrame()) {
      this->Reparent(node(edit.moved), node(edit.parent));
      const flecs::entity toggled = node(edit.toggled);
      edit.add ? toggled.set(Highlight{edit.moved}) : toggled.remove<Highlight>();
    }
    Placing::Step();
  }

 private:
  Churn churn_;
};

/// The two ways that the manual reads an ancestor: an `up` term, or a walk in the system's code.
enum class Reach : std::uint8_t { kUp, kWalk };

/// Calls `kWork` on each `T` that has an `Above` on an ancestor.
template <class T, class Above, auto kWork>
class FlecsAncestors : public FlecsTree {
 public:
  FlecsAncestors(const Setup& setup, Reach reach) {
    Plant(setup);
    if (reach == Reach::kUp) {
      up_ = world_.query_builder<T, const Above>().term_at(1).up().cached().build();
    } else {
      walk_ = world_.query_builder<T, const flecs::Parent>().cached().build();
    }
  }

  void Step() override {
    if (up_) return up_.each([](T& own, const Above& above) { kWork(own, above); });
    walk_.each([&](T& own, const flecs::Parent& parent) {
      for (const flecs::Parent* link = &parent; link != nullptr;) {
        const flecs::entity ancestor = Wrap(link->value);
        if (const Above* above = ancestor.try_get<Above>()) return kWork(own, *above);
        link = ancestor.try_get<flecs::Parent>();
      }
    });
  }

 private:
  flecs::query<T, const Above> up_;
  flecs::query<T, const flecs::Parent> walk_;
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
    world_.system<Tint, const ActorTeam>().run(OverColumns<Tint, const ActorTeam>(
        [](Tint& tint, ActorTeam actor) { Paint(tint, *actor.team); }));
  }

  void Step() override { world_.progress(kDt); }
};

class FlecsWind : public FlecsAncestors<Local, Wind, Blow> {
 public:
  FlecsWind(const Setup& setup, Reach reach) : FlecsAncestors(setup, reach) { Root().set(kWind); }

  void Step() override {
    Root().remove<Wind>();
    FlecsAncestors::Step();
    Root().set(kWind);
    FlecsAncestors::Step();
  }
};

class FlecsCachedWind : public FlecsTree {
 public:
  explicit FlecsCachedWind(const Setup& setup) {
    world_.component<Wind>().add(flecs::DontFragment);  // So that the root's row stays put.
    Plant(setup);
    for (const auto id : handles_) Wrap(id).set(NearestWind{});
    for (std::size_t i = 1; i < handles_.size(); ++i) {
      const flecs::entity entity = Wrap(handles_[i]);
      entity.get_mut<NearestWind>().parent = &entity.parent().get<NearestWind>();
    }
    Root().set(kWind);
  }

  void Step() override {
    RepairAndBlow(Root().remove<Wind>());
    RepairAndBlow(Root().set(kWind));
  }

 private:
  void RepairAndBlow(flecs::entity changed) {
    changed.get_mut<NearestWind>().own = changed.try_get<Wind>();
    query_.run(OverColumns<Local, NearestWind>([](Local& local, NearestWind& nearest) {
      Repair(nearest);
      if (nearest.above != nullptr) Blow(local, *nearest.above);
    }));
  }

  flecs::query<Local, NearestWind> query_ = ParentsFirst<Local, NearestWind>();
};

}  // namespace

Roster FlecsForest() {
  using FlecsPaint = FlecsAncestors<Tint, Team, Paint>;
  return {{"W3", "flecs-plain", Make<FlecsPlace>},
          {"W3", "flecs-tuned", Make<FlecsPointers>},
          {"W4", "flecs-plain-up", Make<FlecsPaint, Reach::kUp>},
          {"W4", "flecs-plain-walk", Make<FlecsPaint, Reach::kWalk>},
          {"W4", "flecs-tuned", Make<FlecsCachedPaint>},
          {"W5", "flecs-plain", Make<FlecsPrefabSpawn>},
          {"W5", "flecs-tuned", Make<FlecsTableSpawn>},
          {"W6", "flecs-plain", Make<FlecsChurn<FlecsPlace>>},
          {"W6", "flecs-tuned", Make<FlecsChurn<FlecsStablePointers>>},
          {"W7", "flecs-plain-up", Make<FlecsWind, Reach::kUp>},
          {"W7", "flecs-plain-walk", Make<FlecsWind, Reach::kWalk>},
          {"W7", "flecs-tuned", Make<FlecsCachedWind>}};
}

}  // namespace bench
