#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "warren/value.h"

namespace warren::detail {

/// A template with every value resolved: what worlds spawn and rebase from, and what saves hold.
/// Its nodes are numbered from 1, parents first, and references to them are those numbers.
struct Prefab {
  /// One component of one node.
  struct Part {
    const TypeInfo* type;
    std::vector<Value> instances;
    bool has_references;
  };
  /// Node numbers, or 0. A top node has no parent or siblings here.
  struct Links {
    std::uint32_t parent = 0;
    std::uint32_t first_child = 0;
    std::uint32_t last_child = 0;
    std::uint32_t next = 0;
  };
  struct Node {
    const Part* PartOf(const TypeInfo& type) const {
      const auto found = std::find_if(parts.begin(), parts.end(),
                                      [&](const Part& part) { return part.type == &type; });
      return found != parts.end() ? &*found : nullptr;
    }

    Links links = {};
    /// What the entities of the world that has adopted the prefab know the node by; or else 0.
    std::uint32_t key = 0;
    /// Whether only an earlier version of the template had the node.
    bool bygone = false;
    /// In the order of their types' full names.
    std::vector<Part> parts = {};
    std::vector<Value> events = {};
    std::string name = {};
    std::vector<std::string> renamed_from = {};
  };
  /// What a node of an excerpt was in the whole template. It is all zeros for a bygone node.
  struct Place {
    std::uint32_t number = 0;
    /// How many siblings came before it.
    std::uint32_t rank = 0;
    /// A digest of its values and descendants, or 0 if it had no children and no references.
    std::uint64_t seal = 0;
    /// Whether no other node had its name, and whether none had its content.
    bool sole_name = false;
    bool sole_content = false;
  };

  /// An *excerpt* has only some of a template's nodes, and its references to the others are null.
  /// Where it has any of a node's children, or of the top nodes, it has the first and the last.
  bool IsExcerpt() const { return !places.empty(); }
  std::string_view NameOf(std::uint32_t index) const { return nodes[index].name; }

  /// The numbers of a node's children, or with 0 of the top nodes.
  std::vector<std::uint32_t> ChildrenOf(std::uint32_t number) const {
    std::vector<std::uint32_t> children;
    if (number == 0) {
      for (const std::uint32_t top : tops) children.push_back(top + 1);
      return children;
    }
    for (auto child = nodes[number - 1].links.first_child; child != 0;
         child = nodes[child - 1].links.next) {
      children.push_back(child);
    }
    return children;
  }

  /// Adds the last child of the node `parent`, or with 0 a top node.
  Node& AddNode(std::uint32_t parent) {
    const auto number = static_cast<std::uint32_t>(nodes.size() + 1);
    if (parent == 0) {
      tops.push_back(number - 1);
    } else if (const auto last = std::exchange(nodes[parent - 1].links.last_child, number)) {
      nodes[last - 1].links.next = number;
    } else {
      nodes[parent - 1].links.first_child = number;
    }
    Node& node = nodes.emplace_back();
    node.links.parent = parent;
    return node;
  }

  std::string name = {};
  std::vector<Node> nodes = {};
  /// Indices into `nodes`.
  std::vector<std::uint32_t> tops = {};
  /// An excerpt has one for each node, and the digest of the whole template.
  std::vector<Place> places = {};
  std::uint64_t whole_digest = 0;
};

}  // namespace warren::detail
