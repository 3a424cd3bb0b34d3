#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "entities/draft.h"
#include "entities/entity_spec.h"
#include "warren/function_ref.h"

namespace warren::authoring {

/// Finds the targets of one entity's overrides after a single walk of its subtree, and edits them
/// without disturbing the bases that share them.
class DescendantIndex {
 public:
  using Id = std::uint32_t;

  DescendantIndex(Draft& root, std::span<const EntitySpec> overrides);

  /// Every descendant of that name, or at that path, deepest first.
  std::vector<Id> Find(std::string_view selector) const;

  /// Lets `edit` change or replace the descendant, which may still be shared. It returns whether it
  /// changed anything further down.
  void Edit(Id id, FunctionRef<bool(DraftPtr&)> edit);

  /// Where a selector that finds nothing goes astray, for a suggestion.
  struct Miss {
    /// The selector, or the first step of its path that matches nothing.
    std::string_view name;
    /// What would have matched in its place.
    std::vector<std::string_view> choices;
  };
  Miss FindMiss(std::string_view selector) const;

 private:
  struct Record {
    Draft* draft;
    Id parent;
    /// Its place among its parent's children.
    Id slot;
    Id first_child = 0;
    Id child_count = 0;
    /// Whether `draft` is known to be this tree's alone.
    bool owned = false;
    bool stale = false;
  };

  struct Step {
    Id id;
    /// Where the rest of the path starts, which is past its end when there is none.
    std::size_t next;
  };

  /// Every entity that the path, or a start of it, leads to.
  std::vector<Step> Follow(std::string_view path) const;
  void Register(Id id);
  void AddDescendants(Id id);
  void DropDescendants(Id id);
  DraftPtr& OwnAncestors(Id id);
  void Collect(std::string_view name, Id first_parent, Id last_parent, std::vector<Id>& out) const;

  /// The root is first, and every parent is before its children.
  std::vector<Record> records_;
  std::unordered_set<std::string_view> wanted_;
  std::size_t longest_with_slash_ = 0;
  /// By name and parent. An entry outlives a rename or a removal, so each is checked on use.
  std::map<std::pair<std::string_view, Id>, std::vector<Id>> by_name_;
};

}  // namespace warren::authoring
