#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "spawning/node_match.h"
#include "spawning/world_prefab.h"
#include "warren/detail/alignment.h"
#include "warren/world_edit.h"

namespace warren::detail {

/// Set in the `spawn` of the entities that a module keeps. See `EditOptions::keeps`.
inline constexpr std::uint32_t kKeptSpawn = 1U << 31U;
inline bool IsKept(const Origin& origin) { return (origin.spawn & kKeptSpawn) != 0; }

/// Gives each entity of each template a *key*, which outlives edits to the template.
class Lineage {
 public:
  /// What a key means in the template of its name as that is now.
  struct Meaning {
    /// Null when the template no longer has such an entity.
    const WorldPrefab* prefab = nullptr;
    std::uint32_t node = 0;
  };

  /// What a template replaces, with its bygone nodes, and which node becomes which.
  struct Succession {
    std::shared_ptr<Prefab> old = {};
    NodeMatch match = {};
  };

  /// Makes this the template of its name. The old one's nodes pass their keys on.
  void Adopt(const std::shared_ptr<WorldPrefab>& prefab, const Succession& succession);
  /// A key that means nothing yet.
  std::uint32_t NewKey() {
    meanings_.emplace_back();
    return static_cast<std::uint32_t>(meanings_.size() - 1);
  }

  /// Null when no template has had that name.
  std::shared_ptr<WorldPrefab> Current(const std::string& name) const;
  const Meaning& MeaningOf(std::uint32_t key) const { return meanings_[key]; }
  std::size_t KeyCount() const { return meanings_.size(); }

  /// The first of `count` numbers for `Origin::spawn`.
  std::uint32_t NextSpawn(std::uint32_t count = 1) {
    if (count > kKeptSpawn - spawns_) spawns_ = 0;
    return (spawns_ += count) - count;
  }
  std::uint32_t SpawnCount() const { return spawns_; }
  /// Equal in two worlds whose keys mean the same.
  std::uint64_t Fingerprint() const { return MixHashes(history_, meanings_.size()); }

  /// What the last edit that numbered a kept spawn was given.
  EditOptions keeper;

 private:
  std::vector<Meaning> meanings_ = {{}};
  std::map<std::string, std::shared_ptr<WorldPrefab>> current_;
  std::uint32_t spawns_ = 0;
  std::uint64_t history_ = 0;
};

}  // namespace warren::detail
