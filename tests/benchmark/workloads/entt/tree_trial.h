#pragma once

#include "entt/registry_trial.h"
#include "scenario/forest.h"

namespace bench {

/// EnTT has no hierarchy, so each trial links its nodes in the way that suits its workload.
class EnttTree : public RegistryTrial {
 public:
  std::uint64_t Checksum() override { return TreeChecksum(handles_, Getter()); }

 protected:
  /// Creates the nodes, and calls `furnish(node, entity, parent)` on each. The root's parent is
  /// null.
  void Plant(const Tree& tree, Order order, const auto& furnish) {
    handles_.assign(tree.size(), entt::null);
    for (const std::uint32_t node : NodesInOrder(tree, order)) {
      const entt::entity parent = handles_[tree[node].parent];
      handles_[node] = registry_.create();
      furnish(tree[node], handles_[node], parent);
    }
  }

  /// Gives each node its components, and no links.
  void Plant(const Tree& tree) {
    Plant(tree, Order::kDepthFirst,
          [&](const Node& node, entt::entity entity, entt::entity /*parent*/) {
            Furnish(node, Adder(entity));
          });
  }

  entt::entity Root() const { return handles_[0]; }
};

}  // namespace bench
