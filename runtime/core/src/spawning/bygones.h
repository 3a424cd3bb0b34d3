#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "spawning/lineage.h"
#include "store/entities.h"

namespace warren::detail {

/// The nodes that loaded saves had in their templates, and that this world's templates lack. A
/// build that has them again must neither double their entities nor revive them.
class Bygones {
 public:
  explicit Bygones(Lineage& lineage) : lineage_(lineage) {}

  bool IsEmpty() const { return nodes_.empty(); }

  /// Gives each node of a save's template its successor's key, or else that of a bygone node;
  /// but not one that is `passed_over`, by number.
  void Remember(Prefab& saved, const Prefab& current, const NodeMatch& match,
                const std::vector<bool>& passed_over, const TypeInfo* identifier);
  /// The current template that the key is a bygone node of, or null.
  const WorldPrefab* TemplateOf(std::uint32_t key) const;
  /// The key of a bygone node's parent, or 0.
  std::uint32_t ParentOf(std::uint32_t key) const;
  std::set<std::uint32_t> KeysOf(const Prefab& current) const;
  /// A copy of the template, or of an excerpt, with these bygone nodes, and their ancestors, after
  /// its own.
  std::unique_ptr<Prefab> Recall(const Prefab& current, std::set<std::uint32_t> keys) const;

  /// Notes that play destroyed a spawn's entity for a bygone node.
  void Bury(const Origin& origin) { buried_.emplace(origin.spawn, origin.key); }
  bool IsBuried(const Origin& origin) const { return buried_.contains({origin.spawn, origin.key}); }
  std::vector<std::uint32_t> BuriedIn(std::uint32_t spawn) const;
  /// Spawns and keys.
  using Graves = std::set<std::pair<std::uint32_t, std::uint32_t>>;
  const Graves& AllGraves() const { return buried_; }
  void BuryAll(const Graves& graves) { buried_.insert(graves.begin(), graves.end()); }
  /// Forgets the spawns that have gone, when there may be many.
  void Sweep(const Entities& entities);

 private:
  struct Node {
    std::string template_name;
    std::uint32_t parent_key;
    std::string name;
    std::vector<std::string> renamed_from;
    /// Their references are keys.
    std::vector<Prefab::Part> parts = {};
  };
  /// The template, the parent's key, the name, the content, and the place among equals.
  using Identity = std::tuple<std::string, std::uint32_t, std::string, std::uint64_t, std::size_t>;

  Lineage& lineage_;
  /// By key, which puts parents first.
  std::map<std::uint32_t, Node> nodes_;
  std::map<std::string, std::set<std::uint32_t>> by_template_;
  /// So that loading a save again adds nothing.
  std::map<Identity, std::uint32_t> keys_;
  Graves buried_;
  std::size_t buried_after_sweep_ = 0;
};

}  // namespace warren::detail
