#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "matching/matcher.h"

namespace warren::detail {

/// Works out from the journal which rows one function of a system with `Changed` inputs must visit.
///
/// A row is visited when what a `Changed` term finds has been written; or when a component that any
/// of the conditions looks for has come, gone or been toggled where that condition would find it;
/// or when the entity has been moved past what a condition finds among its ancestors.
class ChangeFilter {
 public:
  /// What it has yet to see.
  struct Backlog {
    bool everything = true;
    /// For each feed.
    std::vector<std::vector<JournalEntry>> entries;
  };

  explicit ChangeFilter(const Matcher& matcher);

  /// Starts a turn, on the world's own thread.
  void Begin();
  /// Narrows a range of rows to its first run of those to visit, and returns whether there is one.
  bool NextRun(const Table& table, std::size_t& begin, std::size_t& end) const;
  /// Adds the rows that inherit a component which the system has just written in these.
  void Spread(const ComponentStore& store, EntityIndex first, std::size_t count);
  /// Ends the turn, once its writes are in the journal. The next turn does not see those.
  void End();

  void Capture(Backlog& backlog);
  /// With null, the next turn visits everything.
  void Restore(const Backlog* backlog);

 private:
  struct Input {
    std::unique_ptr<Feed> feed;
    /// Null for the tree.
    const Term* term;
    bool is_marker;
  };

  void Follow(const Term* term, const ComponentStore* store, ChangeKinds kinds, bool is_marker);
  void ReadTree(Feed& feed);
  void ReadComponent(const Input& input);
  void MarkRows(const RowRange& rows);
  void Mark(EntityIndex entity);
  /// Marks those that find something else, or something new, because `entity` has changed.
  void MarkFinders(const Term& term, EntityIndex entity, bool is_marker, bool only_written);
  /// The dependants of two sources never overlap.
  void MarkDependants(const Term& term, EntityIndex top, bool may_overlap);

  const Matcher& matcher_;
  const Entities& entities_;
  std::vector<Input> inputs_;
  bool everything_ = true;
  /// By table id, a bit for each row; and the tables that have any.
  std::vector<std::vector<std::uint64_t>> rows_;
  std::vector<std::uint32_t> marked_;
  /// The entities whose dependants are marked, while one term is being read.
  EntityBits walked_;
};

}  // namespace warren::detail
