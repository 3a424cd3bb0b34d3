#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "entities/draft.h"

namespace warren::authoring {

/// A template's finished entities, numbered as the nodes of its patch.
class FlatTree {
 public:
  struct Entry {
    /// Null for a node that exists only for a reference to point at.
    const Draft* draft;
    std::uint32_t parent;
    NodeTarget target;
    std::string_view name;
    std::uint32_t ordinal = 0;
  };

  /// The drafts must outlive the tree.
  explicit FlatTree(std::span<const DraftPtr> tops);

  std::span<const Entry> Entries() const { return entries_; }

  /// The node that `path` leads to from the node `from`, or nothing, with the reason in `fault`.
  /// A path that leads into the live world adds nodes, which are out of order until `Reorder`.
  std::optional<std::uint32_t> Resolve(std::uint32_t from, std::string_view path,
                                       Reporter& reporter, std::string& fault);

  /// Restores depth-first order.
  void Reorder();

  /// The path from one node to another, as a template would write it.
  std::string PathBetween(std::uint32_t from, std::uint32_t to) const;

 private:
  struct Key {
    std::uint32_t parent;
    std::string_view name;
    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()(key.name) * 31 + key.parent;
    }
  };
  struct Siblings {
    std::uint32_t first;
    std::uint32_t count;
  };

  std::uint32_t Add(Entry entry);
  bool IsLive(std::uint32_t node) const;
  std::string SuggestChild(std::uint32_t parent, std::string_view name, Reporter& reporter) const;

  std::vector<Entry> entries_;
  std::unordered_map<Key, Siblings, KeyHash> named_;
  std::size_t longest_name_ = 0;
};

}  // namespace warren::authoring
