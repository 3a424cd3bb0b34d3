// World matrices. W11 is left out, because flecs supports a depth of 128 (FLECS_DAG_DEPTH_MAX).

#include <algorithm>

#include "flecs/tree_trial.h"
#include "scenario/changes.h"

namespace bench {
namespace {

class FlecsPlacing : public FlecsTree {
 public:
  void Step() override {
    const flecs::entity root = NodeAt(0);
    Drift(root.get_mut<Local>());
    Place(root.get_mut<Pose>(), root.get<Local>(), kOrigin);
    PlaceDescendants();
  }

 protected:
  virtual void PlaceDescendants() = 0;
};

/// The manual's loop for `Parent`: group by depth, and get the parent's component.
class FlecsByDepth : public FlecsPlacing {
 public:
  explicit FlecsByDepth(const Setup& setup) { Plant(setup); }

 protected:
  void PlaceDescendants() override {
    query_.each([&](Pose& pose, const Local& local, const flecs::Parent& parent) {
      Place(pose, local, Wrap(parent.value).get<Pose>());
    });
  }

  void Reparent(flecs::entity entity, flecs::entity parent) { entity.set(flecs::Parent{parent}); }

 private:
  flecs::query<Pose, const Local, const flecs::Parent> query_ =
      ParentsFirst<Pose, const Local, const flecs::Parent>();
};

/// The manual's loop for `ChildOf`: a cached `cascade`.
class FlecsCascade : public FlecsPlacing {
 public:
  explicit FlecsCascade(const Setup& setup) {
    Plant(setup, Kinship::kChildOf);
    query_ =
        world_.query_builder<Pose, const Local, const Pose>().term_at(2).cascade().cached().build();
  }

 protected:
  void PlaceDescendants() override {
    query_.each(
        [](Pose& pose, const Local& local, const Pose& parent) { Place(pose, local, parent); });
  }

  void Reparent(flecs::entity entity, flecs::entity parent) { entity.child_of(parent); }

 private:
  flecs::query<Pose, const Local, const Pose> query_;
};

/// For a tree that never changes: a pointer into the parent's table.
class FlecsPointers : public FlecsPlacing {
 public:
  explicit FlecsPointers(const Setup& setup) {
    Plant(setup);
    for (std::size_t i = 1; i < handles_.size(); ++i) Wrap(handles_[i]).add<ParentPose>();
    query_.each([](flecs::entity entity, Pose& /*pose*/, const Local& /*local*/,
                   ParentPose& parent) { parent.pose = &entity.parent().get<Pose>(); });
  }

 private:
  void PlaceDescendants() override {
    query_.run(OverColumns<Pose, const Local, ParentPose>(
        [](Pose& pose, const Local& local, ParentPose parent) {
          Place(pose, local, *parent.pose);
        }));
  }

  flecs::query<Pose, const Local, ParentPose> query_ =
      ParentsFirst<Pose, const Local, ParentPose>();
};

/// For a tree that changes: `Sparse` matrices never move, so pointers to them survive a change of
/// table.
class FlecsStablePointers : public FlecsPlacing {
 public:
  explicit FlecsStablePointers(const Setup& setup) {
    world_.component<Pose>().add(flecs::Sparse);
    Plant(setup);
    for (std::size_t i = 1; i < handles_.size(); ++i) {
      const flecs::entity entity = Wrap(handles_[i]);
      entity.set(Poses{&entity.get_mut<Pose>(), &entity.parent().get<Pose>()});
    }
  }

 protected:
  void Reparent(flecs::entity entity, flecs::entity parent) {
    entity.set(flecs::Parent{parent});
    entity.get_mut<Poses>().parent = &parent.get<Pose>();
  }

 private:
  using Poses = OwnAndParentPose;

  void PlaceDescendants() override {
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

  flecs::query<const Poses, const Local> query_ = ParentsFirst<const Poses, const Local>();
};

/// A `DontFragment` highlight moves no row.
template <class Placing>
class FlecsChurn : public Placing {
 public:
  explicit FlecsChurn(const Setup& setup) : Placing(setup), churn_(setup.entities) {
    this->world_.template component<Highlight>().add(flecs::DontFragment);
  }

  void Step() override {
    for (const Churn::Edit& edit : churn_.NextFrame()) {
      this->Reparent(this->NodeAt(edit.moved), this->NodeAt(edit.parent));
      const flecs::entity toggled = this->NodeAt(edit.toggled);
      edit.add ? toggled.set(Highlight{edit.moved}) : toggled.remove<Highlight>();
    }
    Placing::Step();
  }

 private:
  Churn churn_;
};

class FlecsFewMove : public FlecsByDepth {
 public:
  explicit FlecsFewMove(const Setup& setup) : FlecsByDepth(setup), picker_(setup.entities) {}

  void Step() override {
    for (const std::uint32_t actor : picker_.NextFrame()) Drift(NodeAt(actor).get_mut<Local>());
    PlaceDescendants();
  }

 private:
  ActorPicker picker_;
};

class FlecsDirtyList : public FlecsTree {
 public:
  explicit FlecsDirtyList(const Setup& setup) : picker_(setup.entities) {
    Plant(setup);
    dirty_.Index(Forest(setup.entities), [&]<class T>(std::uint32_t node, std::type_identity<T>) {
      return &NodeAt(node).get_mut<T>();
    });
  }

  void Step() override {
    for (const std::uint32_t actor : picker_.NextFrame()) {
      Drift(NodeAt(actor).get_mut<Local>());
      dirty_.Mark(actor);
    }
    dirty_.PlaceMarked();
  }

 private:
  ActorPicker picker_;
  DirtySubtrees dirty_;
};

Roster PlainPlacing() {
  return {{"W3", "flecs-plain-parent", Make<FlecsByDepth>},
          {"W3", "flecs-plain-childof", Make<FlecsCascade>},
          {"W6", "flecs-plain-parent", Make<FlecsChurn<FlecsByDepth>>},
          {"W6", "flecs-plain-childof", Make<FlecsChurn<FlecsCascade>>},
          {"W16", "flecs-plain", Make<FlecsFewMove>}};
}

Roster TunedPlacing() {
  return {{"W3", "flecs-tuned", Make<FlecsPointers>},
          {"W6", "flecs-tuned", Make<FlecsChurn<FlecsStablePointers>>},
          {"W16", "flecs-tuned", Make<FlecsDirtyList>}};
}

const Enrolment kFlecsPlacing(kTuned ? TunedPlacing() : PlainPlacing());

}  // namespace
}  // namespace bench
