#pragma once

#include "flecs/flecs_trial.h"
#include "scenario/forest.h"

namespace bench {

/// flecs's two storages for hierarchies. Its manual advises `Parent` for small, deep trees, but it
/// caches `up` and `cascade` only with `ChildOf`, which gives each family a table.
enum class Kinship : std::uint8_t { kParent, kChildOf };

class FlecsTree : public FlecsTrial {
 public:
  std::uint64_t Checksum() override { return TreeChecksum(handles_, Getter()); }

 protected:
  /// Creates the forest level by level, so that entity ids follow the order of iteration.
  void Plant(const Setup& setup, Kinship kinship = Kinship::kParent) {
    const Tree tree = Forest(setup.entities);
    handles_.resize(tree.size());
    for (const std::uint32_t node : NodesInOrder(tree, Order::kByLevel)) {
      const flecs::entity entity =
          node == 0 ? world_.entity() : CreateChild(handles_[tree[node].parent], kinship);
      Furnish(tree[node], Adder(entity));
      handles_[node] = entity;
    }
    // Building an entity leaves a trail of empty tables, each of which a query would look at.
    ecs_delete_empty_tables_desc_t at_once = {};
    at_once.delete_generation = 1;
    for (int generation = 0; generation < 2; ++generation)
      ecs_delete_empty_tables(world_, &at_once);
  }

  template <class... T>
  flecs::query<T...> ParentsFirst() {
    return world_.query_builder<T...>()
        .group_by(flecs::ParentDepth)
        .query_flags(EcsQueryGroupByOrdered)
        .cached()
        .build();
  }

  flecs::entity NodeAt(std::uint32_t node) const { return Wrap(handles_[node]); }

 private:
  flecs::entity CreateChild(flecs::entity_t parent, Kinship kinship) {
    if (kinship == Kinship::kChildOf) return world_.entity().child_of(parent);
    return world_.entity(flecs::Parent{parent}, nullptr);
  }
};

}  // namespace bench
