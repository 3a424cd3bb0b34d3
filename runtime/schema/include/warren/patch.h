#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "warren/reflection.h"
#include "warren/value_patch.h"

namespace warren {

/// Adds, edits or removes one component of an entity.
struct ComponentPatch {
  TypeId type = 0;
  /// Removes the component, if it is there.
  bool remove = false;
  /// Applied before `values` to an instance that this patch creates, and to no other.
  ValuePatch initial = {};
  /// One patch, which edits the component after adding it if absent. For a `multi` component, one
  /// per instance: together they replace the entity's list.
  std::vector<ValuePatch> values = {};

  friend bool operator==(const ComponentPatch&, const ComponentPatch&) = default;
};

/// An event that the entity receives once the patch has been applied.
struct EventPatch {
  TypeId type = 0;
  ValuePatch value = {};

  friend bool operator==(const EventPatch&, const EventPatch&) = default;
};

/// Which entities a node stands for, starting from its parent node's entity. A top node starts from
/// the entity that the patch is applied to, or spawned under.
enum class NodeTarget : std::uint8_t {
  /// A new last child.
  kNew,
  /// That entity itself.
  kSelf,
  /// The child with this name and ordinal, which must exist.
  kChild,
  /// As `kChild`, or else a new last child.
  kChildOrNew,
  /// Every descendant of this name, or every one at this path (`left/barrel`). One must exist.
  kDescendants,
  /// Its parent, which must exist.
  kParent,
};

struct NodePatch {
  static constexpr std::uint32_t kTop = UINT32_MAX;

  /// The index of an earlier node, or `kTop`.
  std::uint32_t parent = kTop;
  NodeTarget target = NodeTarget::kNew;
  /// The entity's `Identifier` name, or empty. It only selects: a component patch names an entity.
  std::string name = {};
  /// Its place among the siblings of that name, from 0.
  std::uint32_t ordinal = 0;
  /// Destroys the entity and its subtree.
  bool remove = false;
  std::vector<ComponentPatch> components = {};
  std::vector<EventPatch> events = {};
  /// The names that a new entity had in earlier versions of its template.
  std::vector<std::string> renamed_from = {};

  friend bool operator==(const NodePatch&, const NodePatch&) = default;
};

/// Changes to a tree of entities. A spawnable template is a patch whose nodes are all `kNew`.
/// Within a patch, an entity reference is a node: its bits are the node's index plus one.
struct Patch {
  /// In depth-first order, parents first.
  std::vector<NodePatch> nodes;

  friend bool operator==(const Patch&, const Patch&) = default;
};

}  // namespace warren
