#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "matching/term.h"

namespace warren::detail {

/// What one `FromLink` term finds for each row. It is filled once nothing that it depends on has
/// changed from one turn to the next, so a world in which such rows keep moving never pays for it.
class TargetCache {
 public:
  struct Rows {
    std::vector<void*> cells;
    /// Whether none is null.
    bool full = false;
  };

  /// Other terms are quick enough, or depend on more than tables.
  static bool Suits(const Term& term);

  /// Null unless it is filled.
  const Rows* Of(const Table& table) const { return filled_ ? &by_table_[table.id] : nullptr; }
  /// Empties it if it is out of date, and returns whether it is now worth filling.
  bool Check(const Term& term, const Tables& tables);
  void Fill(const Term& term, const Table& table);

 private:
  /// Stands for the rows of the tables that have the link or the component. A table that changes or
  /// is new raises the first number, and one that goes lowers the second.
  struct Stamp {
    bool operator==(const Stamp& other) const = default;

    std::uint64_t last_touched = 0;
    std::size_t tables = 0;
    std::uint64_t link_version = 0;
  };

  Stamp stamp_;
  std::uint64_t clock_ = 0;
  bool filled_ = false;
  std::vector<Rows> by_table_;
};

}  // namespace warren::detail
