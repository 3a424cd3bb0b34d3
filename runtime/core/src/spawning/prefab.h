#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "store/component_store.h"
#include "warren/template.h"

namespace warren::detail {

class Editor;
class SpawnPlan;

/// A template, decoded once for one world so that spawning it only copies.
struct Prefab {
  /// One component of one node. Its references to nodes are still node numbers.
  struct Part {
    const ComponentStore* store;
    std::vector<Value> instances;
    bool has_references;
  };
  struct Node {
    /// In node numbers, which count from 1. A top node has no parent or siblings here.
    Links links = {};
    std::uint32_t depth = 0;
    /// From `Lineage`; 0 in a template with no name.
    std::uint32_t key = 0;
    /// Whether only an earlier version of the template had the node.
    bool bygone = false;
    /// In the order of their ids.
    std::vector<Part> parts = {};
    std::vector<Value> events = {};

    const Part* PartOf(const ComponentStore& store) const;
  };

  static Result<std::unique_ptr<Prefab>> Compile(Editor& editor, Template source);

  explicit Prefab(Template compiled);
  ~Prefab();

  std::string_view NameOf(std::uint32_t node) const { return source.patch.nodes[node].name; }
  /// The numbers of a node's children, or with 0 of the top nodes.
  std::vector<std::uint32_t> ChildrenOf(std::uint32_t number) const;
  /// Joins a node to the parent that `source` gives it, as its last child.
  void Link(std::uint32_t node);
  /// A component of the node at `path` from the first one, or null.
  const void* Read(std::string_view path, const TypeInfo& type) const;

  Template source;
  /// Empty for a template with `~Merge` entries, which cannot be spawned.
  std::vector<Node> nodes;
  std::vector<std::uint32_t> tops;
  /// Every component that a node has.
  std::vector<const ComponentStore*> stores;
  bool has_events = false;
  /// By the depth of the parent's table, made when first needed.
  std::array<std::unique_ptr<SpawnPlan>, kDepthCap + 1> plans;
};

}  // namespace warren::detail
