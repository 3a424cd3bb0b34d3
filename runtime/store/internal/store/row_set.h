#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "store/table.h"

namespace warren::detail {

class RowSet;
class Tables;

/// The part of a `RowSet` that is in one table: a bit for each row of its capacity.
struct RowBits {
  bool Has(std::size_t row) const { return (words[row / 64] >> (row % 64) & 1U) != 0; }
  void Set(std::size_t row) { words[row / 64] |= std::uint64_t{1} << (row % 64); }
  void Set(std::size_t begin, std::size_t end) {
    if (begin % 64 + (end - begin) >= 64) return SetAcrossWords(begin, end);
    words[begin / 64] |= ((std::uint64_t{1} << (end - begin)) - 1) << (begin % 64);
  }
  void SetAcrossWords(std::size_t begin, std::size_t end);
  void Merge(const RowBits& other) {
    std::uint64_t* own = words.data();
    for (const std::uint64_t word : other.Used()) *own++ |= word;
  }
  void Flip(std::size_t row) { words[row / 64] ^= std::uint64_t{1} << (row % 64); }
  void Reset(std::size_t row) { words[row / 64] &= ~(std::uint64_t{1} << (row % 64)); }

  /// The first row from `begin` on whose bit is `wanted`, or else `end`.
  std::size_t Find(std::size_t begin, std::size_t end, bool wanted) const {
    if (begin >= end) return end;
    const std::uint64_t other = wanted ? 0 : ~std::uint64_t{0};
    const std::uint64_t* word = &words[begin / 64];
    std::uint64_t found = (*word ^ other) >> (begin % 64) << (begin % 64);
    for (const std::uint64_t* last = &words[(end - 1) / 64]; found == 0 && word != last;)
      found = *++word ^ other;
    const auto before = static_cast<std::size_t>(word - words.data()) * 64;
    return std::min(end, before + static_cast<std::size_t>(std::countr_zero(found)));
  }
  /// The words that the table's rows reach.
  std::span<const std::uint64_t> Used() const { return {words.data(), (table->size + 63) / 64}; }
  std::size_t Count() const {
    std::size_t count = 0;
    for (const std::uint64_t word : Used()) {
      if (word != 0) count += static_cast<std::size_t>(std::popcount(word));
    }
    return count;
  }
  template <class Visit>
  void ForEachEntity(const Visit& visit) const {
    const Entity* handles = table->Handles();
    for (const std::uint64_t word : Used()) {
      for (std::uint64_t bits = word; bits != 0; bits &= bits - 1)
        visit(handles[std::countr_zero(bits)]);
      handles += 64;
    }
  }

  RowSet* set;
  const Table* table;
  /// Unless it is in `RowSet::Parts`, every bit is clear.
  bool listed = false;
  std::vector<std::uint64_t> words = {};
};

/// A set of living entities, kept as a bit for each row, so that a run of rows costs little to add
/// or to find. The bits follow the rows as they move. Change it on the world's own thread. It may
/// outlive its store, and is then empty.
class RowSet {
 public:
  /// For a store whose rows are as they were. It holds no pointer.
  struct Copy {
    /// For each table, one of its entities.
    std::vector<EntityIndex> tables;
    std::vector<std::uint64_t> words;
  };

  RowSet() = default;
  RowSet(const RowSet&) = delete;
  RowSet& operator=(const RowSet&) = delete;
  ~RowSet();

  /// May be false of a set whose members have all left it.
  bool Empty() const { return listed_.empty(); }
  std::span<RowBits* const> Parts() const { return listed_; }
  /// Null when the set has had no row of the table since it was last cleared.
  RowBits* Find(std::uint32_t table) const {
    RowBits* bits = table < by_table_.size() ? by_table_[table].get() : nullptr;
    return bits != nullptr && bits->listed ? bits : nullptr;
  }
  /// The table's bits, for setting.
  RowBits& In(const Table& table) {
    RowBits* bits = Find(table.id);
    return bits != nullptr ? *bits : List(table);
  }
  void Erase(Location location) const {
    if (RowBits* bits = Find(location.Table())) bits->Reset(location.Row());
  }
  void Clear() {
    if (!Empty()) ClearParts();
  }
  /// Gives the parts in visiting order, which does not depend on the world's history.
  void ListInOrder(std::vector<const RowBits*>& parts) const;

  void Capture(Copy& copy) const;
  void Restore(const Copy& copy, const Tables& tables);

 private:
  friend class Table;
  friend class Tables;

  RowBits& List(const Table& table);
  void ClearParts();

  // What a table does for every set that has bits in it.
  static void MoveRow(const Table& from, std::size_t old_row, const Table& to, std::size_t row);
  static void EraseRow(const Table& table, std::size_t row) {
    for (RowBits* bits : table.listed_bits_) bits->Reset(row);
  }
  static void Resize(const Table& table, std::size_t capacity);
  static void Forget(const Table& table);

  std::vector<std::unique_ptr<RowBits>> by_table_;
  std::vector<RowBits*> listed_;
};

}  // namespace warren::detail
