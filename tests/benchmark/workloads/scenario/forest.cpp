#include "scenario/forest.h"

#include <algorithm>
#include <numeric>

namespace bench {
namespace {

/// A third of a turn about one of two diagonals, which keeps every matrix exact.
Local LocalOf(std::size_t number) {
  return {{static_cast<float>(number % 32) / 4, 1, 0},
          {0.5F, number % 2 == 0 ? 0.5F : -0.5F, 0.5F, 0.5F}};
}

Tree BuildSkeleton() {
  Tree tree = {{.role = Role::kActor}};
  // Adds the parts `first` to `last`, each below the one before, and returns the last one's index.
  const auto limb = [&](std::uint32_t parent, Role role, std::uint32_t first, std::uint32_t last) {
    for (std::uint32_t part = first; part <= last; ++part) {
      tree[parent].leaf = false;
      tree.push_back({parent, tree[parent].depth + 1, role, true, part, LocalOf(part)});
      parent = static_cast<std::uint32_t>(tree.size() - 1);
    }
    return parent;
  };
  const std::uint32_t pelvis = limb(0, Role::kBone, 1, 1);
  const std::uint32_t chest = limb(pelvis, Role::kBone, 2, 3);
  const std::uint32_t head = limb(chest, Role::kBone, 4, 5);
  for (int eye = 0; eye < 2; ++eye) limb(head, Role::kBone, 6, 6);
  for (int arm = 0; arm < 2; ++arm) {
    const std::uint32_t hand = limb(chest, Role::kBone, 7, 9);
    for (int finger = 0; finger < 5; ++finger) limb(hand, Role::kBone, 10, 11);
  }
  for (int leg = 0; leg < 2; ++leg) limb(pelvis, Role::kBone, 12, 15);
  for (int collider = 0; collider < 4; ++collider) limb(0, Role::kCollider, 16, 16);
  for (int mesh = 0; mesh < 4; ++mesh) limb(0, Role::kMesh, 17, 17);
  return tree;
}

}  // namespace

const Tree& Skeleton() {
  static const Tree kSkeleton = BuildSkeleton();
  return kSkeleton;
}

Node ActorRoot(std::size_t actor) {
  Node root = {.depth = 1, .role = Role::kActor, .value = static_cast<std::uint32_t>(actor + 1)};
  root.local = LocalOf(actor);
  root.local.position.z = static_cast<float>(actor);
  return root;
}

Tree OnlyRoot(std::size_t /*entities*/) { return Tree(1); }

Tree Forest(std::size_t entities) {
  Tree tree(1);
  for (std::size_t actor = 0; actor < ActorCount(entities); ++actor) {
    const auto first = static_cast<std::uint32_t>(tree.size());
    tree.push_back(ActorRoot(actor));
    for (std::size_t joint = 1; joint < kActorSize; ++joint) {
      Node& node = tree.emplace_back(Skeleton()[joint]);
      node.parent += first;
      ++node.depth;
    }
  }
  return tree;
}

Tree Chain(std::size_t entities) {
  Tree tree(1);
  for (std::uint32_t depth = 1; depth < ChainLength(entities); ++depth) {
    tree.push_back({.parent = depth - 1, .depth = depth, .local = LocalOf(Mix(depth))});
  }
  return tree;
}

std::vector<std::uint32_t> NodesInOrder(const Tree& tree, Order order) {
  std::vector<std::uint32_t> nodes(tree.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  if (order == Order::kByLevel) {
    std::ranges::stable_sort(nodes, {}, [&](std::uint32_t node) { return tree[node].depth; });
  }
  return nodes;
}

}  // namespace bench
