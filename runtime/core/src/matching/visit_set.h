#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "matching/matcher.h"

namespace warren::detail {

/// The rows that a system is to visit in one turn. Those of tables that it cannot match are left
/// out. Tables must be compacted, and links repaired.
class VisitSet {
 public:
  explicit VisitSet(const Matcher& matcher)
      : matcher_(matcher), entities_(matcher.GetStorage().GetEntities()) {}

  bool Empty() const { return rows_.Empty(); }
  /// Null when none of the table's rows is to be visited.
  const RowBits* Find(const Table& table) const { return rows_.Find(table.id); }
  /// Its rows at the depth cap, parents first; or null if it does not know that order. Ordering all
  /// such rows of the world would cost far more after each change to them.
  const std::vector<RowRange>* DeepRows() const { return walked_down_ ? &deep_rows_ : nullptr; }
  void Clear() {
    rows_.Clear();
    walked_down_ = false;
  }

  void Add(EntityIndex entity);
  void Add(const RowBits& rows);
  /// Adds those for which a lookup reaches `top`. The dependants of two sources never overlap;
  /// others are walked once, until `ForgetWalks`.
  void AddDependants(const Term& term, EntityIndex top, bool may_overlap);
  void ForgetWalks() { walked_.Clear(); }

  /// For a `FromParents` term whose component the system writes in every row that it visits: adds
  /// the rows that inherit from one in the set, and those that inherit from them in turn. The
  /// component is in tables.
  void AddDescent(std::size_t term);

 private:
  /// Where one table's components lie.
  struct Cells {
    std::uintptr_t begin;
    std::size_t bytes;
    const std::uint64_t* words;
  };

  /// Null for a table in which the system does not run.
  const Match* LiveMatch(std::uint32_t table) const {
    const Match* match = matcher_.MatchOf(table);
    return match != nullptr && !match->dormant ? match : nullptr;
  }
  /// Walks down from each row, which costs what it adds. Gives up when that is much of the world.
  bool TryWalkDown(const Term& term);
  /// Walks again from the tops that are not below another.
  void ListDeepRows(const Term& term);
  /// Has each row look at its link, which costs little for each row of the world.
  void LookUp(std::size_t term);
  void LookUpDeepRows(std::size_t term, bool all_above);
  void LookUpRows(const LinkColumn& links, std::size_t begin, std::size_t end);
  Cells CellsAround(const void* cell) const;

  const Matcher& matcher_;
  const Entities& entities_;
  RowSet rows_;
  EntityBits walked_;
  bool walked_down_ = false;
  /// These are kept between turns, so that those allocate nothing.
  std::vector<EntityIndex> tops_;
  std::vector<RowRange> deep_rows_;
  std::vector<Cells> cells_;
};

}  // namespace warren::detail
