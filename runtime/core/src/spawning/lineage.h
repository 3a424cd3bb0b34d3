#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "spawning/node_match.h"
#include "spawning/prefab.h"

namespace warren::detail {

/// Gives each entity of each template a *key*, which outlives edits to the template.
class Lineage {
 public:
  /// What a key means in the template of its name as that is now.
  struct Meaning {
    /// Null when the template no longer has such an entity.
    const Prefab* prefab = nullptr;
    std::uint32_t node = 0;
  };

  /// What a template replaces, with its bygone nodes, and which node becomes which.
  struct Succession {
    std::shared_ptr<Prefab> old = {};
    NodeMatch match = {};
  };

  /// Makes this the template of its name. The old one's nodes pass their keys on.
  void Adopt(const std::shared_ptr<Prefab>& prefab, const Succession& succession);
  /// A key that means nothing yet.
  std::uint32_t NewKey() {
    meanings_.emplace_back();
    return static_cast<std::uint32_t>(meanings_.size() - 1);
  }

  /// Null when no template has had that name.
  std::shared_ptr<Prefab> Current(const std::string& name) const;
  const Meaning& MeaningOf(std::uint32_t key) const { return meanings_[key]; }
  std::size_t KeyCount() const { return meanings_.size(); }

  /// The first of `count` numbers for `Origin::spawn`.
  std::uint32_t NextSpawn(std::uint32_t count = 1) {
    if (count > Origin::kReplicaBit - spawns_) spawns_ = 0;
    return (spawns_ += count) - count;
  }

 private:
  std::vector<Meaning> meanings_ = {{}};
  std::map<std::string, std::shared_ptr<Prefab>> current_;
  std::uint32_t spawns_ = 0;
};

}  // namespace warren::detail
