#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "spawning/prefab.h"

namespace warren::detail {

/// Gives each entity of each template a *key* that outlives edits to the template: it stands for
/// the template's name and, from the top down, each name and its ordinal among its siblings. The
/// top entity of a template that is not a list keeps its key when it is renamed.
class Lineage {
 public:
  /// What a key means in the template of its name as that is now.
  struct Meaning {
    /// Null when the template no longer has such an entity.
    const Prefab* prefab = nullptr;
    std::uint32_t node = 0;
  };

  /// Makes this the template of its name, and gives its nodes their keys.
  void Adopt(const std::shared_ptr<Prefab>& prefab);
  /// Gives any version of a template keys that can be compared with those of the current one.
  void GiveKeys(Prefab& prefab);

  /// Null when no template has had that name.
  std::shared_ptr<Prefab> Current(const std::string& name) const;
  const Meaning& MeaningOf(std::uint32_t key) const { return keys_[key].meaning; }
  /// A key that stands for the key's template as a whole.
  std::uint32_t FamilyOf(std::uint32_t key) const { return keys_[key].family; }
  std::size_t KeyCount() const { return keys_.size(); }

  /// The first of `count` numbers for `Origin::spawn`.
  std::uint32_t NextSpawn(std::uint32_t count = 1) {
    if (count > Origin::kReplicaBit - spawns_) spawns_ = 0;
    return (spawns_ += count) - count;
  }

 private:
  struct Key {
    std::uint32_t family = 0;
    Meaning meaning = {};
  };

  /// A family's own key has no parent.
  std::uint32_t KeyOf(std::uint32_t parent, std::string_view name, std::uint32_t ordinal);
  void GiveTopKeys(Prefab& prefab);

  std::map<std::tuple<std::uint32_t, std::string, std::uint32_t>, std::uint32_t> by_path_;
  std::vector<Key> keys_ = {{}};
  std::map<std::string, std::shared_ptr<Prefab>> current_;
  std::uint32_t spawns_ = 0;
};

}  // namespace warren::detail
