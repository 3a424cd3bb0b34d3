#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "matching/names.h"
#include "warren/patch.h"
#include "warren/result.h"

namespace warren::detail {

class Editor;

/// Finds the entities that the nodes of a patch stand for, without changing the world. Later nodes
/// see the entities that earlier ones add, and not those that they remove.
class PatchTargets {
 public:
  /// One node standing for one entity.
  struct Binding {
    std::uint32_t node;
    Entity entity;
    /// The binding of the parent node that it was found from, or `kNone`.
    std::size_t from;
    /// The parent, when this binding adds the entity. Its handle is reserved.
    Entity new_under;
  };
  static constexpr std::size_t kNone = SIZE_MAX;

  PatchTargets(Editor& editor, Names& names, const Patch& patch)
      : editor_(editor), names_(names), patch_(patch) {}
  PatchTargets(const PatchTargets&) = delete;
  PatchTargets& operator=(const PatchTargets&) = delete;
  /// Releases the reserved handles that were not given an entity.
  ~PatchTargets();

  Status Find(Entity start);
  /// In the order of their nodes.
  const std::vector<Binding>& Bindings() const { return bindings_; }
  /// What a reference to `node` means in the values of one binding.
  Entity Resolve(std::size_t binding, std::uint32_t node) const;

 private:
  struct Namesakes {
    /// The first of those that exist, and whether that is all.
    std::vector<EntityIndex> existing;
    bool complete = false;
    std::vector<Entity> added;
  };
  /// What has been needed of an entity's children.
  struct Family {
    /// The bindings that add one.
    std::vector<std::size_t> added;
    std::unordered_map<std::string, Namesakes> by_name;
    std::size_t longest_added = 0;
  };

  Status Expand(std::uint32_t node, std::size_t from, Entity entity);
  void AddNew(std::uint32_t node, std::size_t from, Entity parent);
  /// One of the children of that name, counting those that are removed; or null.
  Entity Named(Entity parent, std::string_view name, std::size_t ordinal);
  Entity ParentOf(Entity entity) const;
  /// Level by level, and in order.
  std::vector<Entity> FindDescendants(Entity top, std::string_view name);
  /// Two ways to do that, of which each gives up after about so many steps: down from `top`, and up
  /// from each entity of the name.
  std::optional<std::vector<Entity>> SearchDown(Entity top, std::string_view name,
                                                std::size_t steps);
  std::optional<std::vector<Entity>> SearchUp(Entity top, std::string_view name, std::size_t steps);
  /// How far below `top` the entity is, and then the ranks on the way down to it.
  std::vector<std::uint64_t> RanksBelow(Entity top, Entity entity) const;
  std::vector<Entity> FollowPath(Entity top, std::string_view path);

  Editor& editor_;
  Names& names_;
  const Patch& patch_;
  std::vector<Binding> bindings_;
  /// Where each node's bindings start.
  std::vector<std::size_t> starts_;
  std::unordered_map<Entity, Family> families_;
  /// The binding that adds each new entity; and those entities by name.
  std::unordered_map<Entity, std::size_t> adders_;
  std::unordered_map<std::string, std::vector<Entity>> added_by_name_;
  std::unordered_set<Entity> removed_;
};

}  // namespace warren::detail
