#include <array>

#include "flecs/flecs_trial.h"
#include "scenario/forest.h"

namespace bench {
namespace {

/// Actors are `ChildOf` the root, as the manual advises for a parent with thousands of children.
class FlecsSpawn : public FlecsTrial {
 public:
  void Step() override {
    SpawnAll();
    for (const flecs::entity actor : actors_) actor.destruct();
  }
  std::uint64_t Checksum() override {
    SpawnAll();
    return SubtreeChecksum(root_.id(), Getter(), [&](flecs::entity_t parent, const auto& visit) {
      Wrap(parent).children([&](flecs::entity child) { visit(child.id()); });
    });
  }

 protected:
  explicit FlecsSpawn(const Setup& setup) : actors_(ActorCount(setup.entities)) {
    Furnish(Node(), Adder(root_));
  }

  /// Makes `first` the root of a skeleton, and lists the joints in `handles_`.
  void Build(flecs::entity first) {
    for (const Node& node : Skeleton()) {
      const flecs::entity joint =
          handles_.empty() ? first : world_.entity(flecs::Parent{handles_[node.parent]}, nullptr);
      Furnish(node, Adder(joint));
      handles_.push_back(joint);
    }
  }

  flecs::entity root_ = world_.entity();

 private:
  virtual flecs::entity Spawn(const Node& root) = 0;

  void SpawnAll() {
    for (std::size_t i = 0; i < actors_.size(); ++i) actors_[i] = Spawn(ActorRoot(i));
  }

  std::vector<flecs::entity> actors_;
};

/// A prefab with `Parent` children, which flecs caches as a tree spawner.
class FlecsPrefabSpawn : public FlecsSpawn {
 public:
  explicit FlecsPrefabSpawn(const Setup& setup) : FlecsSpawn(setup) { Build(world_.prefab()); }

 private:
  flecs::entity Spawn(const Node& root) override {
    return world_.entity(root_, nullptr).is_a(handles_[0]).set(root.local).set(Team{root.value});
  }
};

/// Avoids the events of `IsA`: each joint moves once, to a table that was noted from a sample.
class FlecsTableSpawn : public FlecsSpawn {
 public:
  explicit FlecsTableSpawn(const Setup& setup) : FlecsSpawn(setup) {
    Build(world_.entity(root_, nullptr));
    for (const auto joint : handles_) tables_.push_back(ecs_get_table(world_, joint));
    Wrap(handles_[0]).destruct();
  }

 private:
  flecs::entity Spawn(const Node& root) override {
    std::array<flecs::entity_t, kActorSize> joints = {};
    for (std::size_t i = 0; i < kActorSize; ++i) {
      const Node& node = i == 0 ? root : skeleton_[i];
      if (i == 0) {
        joints[i] = ecs_new_w_table(world_, tables_[i]);
      } else {
        joints[i] = ecs_new_w_parent(world_, joints[node.parent], nullptr);
        ecs_commit(world_, joints[i], nullptr, tables_[i], nullptr, nullptr);
      }
      Furnish(node,
              [joint = Wrap(joints[i])]<class T>(const T& value) { joint.get_mut<T>() = value; });
    }
    return Wrap(joints[0]);
  }

  const Tree& skeleton_ = Skeleton();
  std::vector<ecs_table_t*> tables_;
};

Roster PlainSpawning() { return {{"W5", "flecs-plain", Make<FlecsPrefabSpawn>}}; }

Roster TunedSpawning() {
  return {{"W5", "flecs-tuned-prefab", Make<FlecsPrefabSpawn>},
          {"W5", "flecs-tuned-tables", Make<FlecsTableSpawn>}};
}

const Enrolment kFlecsSpawning(kTuned ? TunedSpawning() : PlainSpawning());

}  // namespace
}  // namespace bench
