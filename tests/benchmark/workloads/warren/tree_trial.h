#pragma once

#include "scenario/forest.h"
#include "warren/world_trial.h"

namespace bench {

/// The forest is spawned from templates, and any other shape is built node by node.
class WarrenTree : public WorldTrial {
 public:
  WarrenTree(const Setup& setup, ModuleGetter systems, Shape shape) : WorldTrial(setup, systems) {
    Furnish(Node(), Adder(handles_.emplace_back(world_.Root())));
    if (shape == Forest) {
      for (std::size_t actor = 0; actor < ActorCount(setup.entities); ++actor) List(Spawn(actor));
      return;
    }
    const Tree tree = shape(setup.entities);
    for (std::size_t i = 1; i < tree.size(); ++i) {
      Furnish(tree[i], Adder(handles_.emplace_back(world_.Create(handles_[tree[i].parent]))));
    }
  }

  std::uint64_t Checksum() override { return TreeChecksum(handles_, Getter()); }

 protected:
  warren::Entity Spawn(std::size_t actor) {
    return Cast(*world_.SpawnEntityFromTemplate("Actor", world_.Root()), actor);
  }
  warren::Entity Cast(warren::Entity entity, std::size_t actor) {
    const Node root = ActorRoot(actor);
    *world_.Modify<Local>(entity) = root.local;
    world_.Modify<Team>(entity)->value = root.value;
    return entity;
  }

  void DriftNode(std::size_t node) { Drift(*world_.Modify<Local>(handles_[node])); }

 private:
  void List(warren::Entity entity) {
    handles_.push_back(entity);
    for (const warren::Entity child : world_.Children(entity)) List(child);
  }
};

}  // namespace bench
