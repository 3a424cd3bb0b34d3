#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "warren/world.h"

namespace warren::net {

/// Names one entity of a template, alike in every version of it. net.proto has the formula.
using NodeKey = std::uint64_t;

/// Translates between keys and the node numbers of one world's templates.
class NodeKeys {
 public:
  explicit NodeKeys(const World& world) : world_(world) {}

  /// Call it first in each frame. Returns whether any template has been added or replaced.
  bool Refresh();
  /// 0 when the world has no such template or node.
  NodeKey KeyOf(const std::string& name, std::size_t node);
  std::optional<std::size_t> NodeOf(const std::string& name, NodeKey key);

 private:
  struct Table {
    std::vector<NodeKey> keys = {};
    std::unordered_map<NodeKey, std::size_t> nodes = {};
  };

  /// Null when the world has no such template.
  const Table* TableOf(const std::string& name);

  const World& world_;
  std::size_t revision_ = 0;
  std::map<std::string, Table> tables_;
};

}  // namespace warren::net
