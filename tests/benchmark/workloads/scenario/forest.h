#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scenario/arithmetic.h"
#include "scenario/digest.h"

// The trees of the workloads that have a hierarchy.
namespace bench {

inline constexpr std::size_t kActorSize = 50;
inline constexpr std::size_t kActorLeaves = 22;
inline constexpr Wind kWind = {0.25F};

constexpr std::size_t ActorCount(std::size_t entities) { return entities / kActorSize; }
constexpr std::size_t ChainLength(std::size_t entities) { return entities / 10; }

enum class Role : std::uint8_t { kPlain, kActor, kBone, kCollider, kMesh };

struct Node {
  std::uint32_t parent = 0;
  std::uint32_t depth = 0;
  Role role = Role::kPlain;
  bool leaf = false;
  /// The value of the role's component.
  std::uint32_t value = 0;
  Local local = {};
};

/// Nodes in depth-first order. The first is the root, and its own parent.
using Tree = std::vector<Node>;

/// One actor, as in templates/Actor.yml.
const Tree& Skeleton();
/// The root of an actor, which is all that differs from the skeleton.
Node ActorRoot(std::size_t actor);

using Shape = Tree (*)(std::size_t entities);
Tree Forest(std::size_t entities);
Tree Chain(std::size_t entities);
Tree OnlyRoot(std::size_t entities);

enum class Order : std::uint8_t { kDepthFirst, kByLevel };
/// The indices of the tree's nodes. Either order has parents first.
std::vector<std::uint32_t> NodesInOrder(const Tree& tree, Order order);

/// Calls `add` with each component of the node, other than `Local` and `Pose`.
void FurnishRole(const Node& node, const auto& add) {
  if (node.role == Role::kActor) add(Team{node.value});
  if (node.role == Role::kBone) add(Bone{node.value});
  if (node.role == Role::kCollider) add(Collider{node.value});
  if (node.role == Role::kMesh) add(Mesh{node.value});
  if (node.leaf) add(Tint{});
}

void Furnish(const Node& node, const auto& add) {
  add(Pose{});
  add(node.local);
  FurnishRole(node, add);
}

template <class Handle>
void AddNode(Digest& digest, const Handle& handle, const auto& get) {
  digest.AddEntity<Local, Pose, Team, Bone, Collider, Mesh, Tint, Highlight>(
      [&](auto type) { return get(handle, type); });
}

/// `get(handle, std::type_identity<T>())` returns the node's component, or null. The root counts
/// only through its descendants, because a singleton reaches it and a lookup among ancestors does
/// not.
template <class Handle>
std::uint64_t TreeChecksum(const std::vector<Handle>& handles, const auto& get) {
  Digest digest;
  for (std::size_t i = 1; i < handles.size(); ++i) AddNode(digest, handles[i], get);
  return digest.Value();
}

/// For trees without a list of handles. `children(handle, visit)` may go in any order.
template <class Handle>
std::uint64_t SubtreeChecksum(const Handle& handle, const auto& get, const auto& children) {
  std::uint64_t below = 0;
  children(handle, [&](const Handle& child) { below += SubtreeChecksum(child, get, children); });
  Digest digest(below);
  AddNode(digest, handle, get);
  return digest.Value();
}

}  // namespace bench
