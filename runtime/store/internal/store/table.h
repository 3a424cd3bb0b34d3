#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "store/buffer.h"
#include "warren/detail/world_index.h"

namespace warren::detail {

class AncestorCache;
class ComponentStore;
class Table;
class RowSet;
struct RowBits;

/// Entities are split into tables by depth, so that visiting tables in order visits parents first.
/// All from this depth down share tables, or a long chain would need a table for each link.
/// An entity that has moved up the tree may keep the deeper table that it had.
inline constexpr std::uint32_t kDepthCap = 16;

struct Column {
  std::byte* At(std::size_t row) const { return data + row * stride; }

  std::byte* data = nullptr;
  std::size_t stride = 0;
  const ComponentStore* store = nullptr;
  bool enabled = true;
  /// Whether a cell is moved by copying its bytes.
  bool trivial = true;
};

/// A link is the address of an ancestor's component, or a number below this: one of the cache's
/// anchors. Anchor 0 finds nothing.
inline constexpr std::size_t kAnchorCount = 16;

inline std::uintptr_t AnchorOf(const void* link) { return reinterpret_cast<std::uintptr_t>(link); }
inline bool IsAnchor(const void* link) { return AnchorOf(link) < kAnchorCount; }

/// The hidden column that says what one lookup finds among each row's ancestors.
struct LinkColumn {
  /// Adds a live row's link to the counts, or takes it out.
  void Count(const void* link, std::int32_t change) {
    if (!IsAnchor(link)) return;
    anchored += change;
    per_anchor[AnchorOf(link)] += change;
  }

  AncestorCache* cache = nullptr;
  Table* table = nullptr;
  std::vector<void*> links = {};
  /// These tell a system, without a scan, when all rows share one anchor or none has any.
  std::int32_t anchored = 0;
  std::array<std::int32_t, kAnchorCount> per_anchor = {};
  std::size_t users = 0;
};

/// A set of components, each enabled or not, and its table at each depth.
struct Shape {
  /// A component's id times two, plus one when it is disabled.
  using Entry = std::uint32_t;
  static Entry MakeEntry(ComponentId component, bool enabled) {
    return component * 2 + (enabled ? 0 : 1);
  }

  struct Edge {
    std::uint32_t change;
    /// The place of the component's entry, in whichever shape has it.
    std::uint32_t split;
    Shape* to;
  };

  /// Ascending. The first is `EntityID`.
  std::vector<Entry> entries;
  std::array<Table*, kDepthCap + 1> tables = {};
  /// The shapes that have been reached from this one by changing one component.
  std::vector<Edge> edges = {};
};

/// The entities of one shape and depth. Removing a row leaves a hole, whose handle is null, until
/// the table is compacted.
class Table {
 public:
  Table(std::uint32_t table_id, std::uint32_t table_depth, Shape* shape)
      : id(table_id), depth(table_depth), shape_(shape) {}
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table();

  const Entity* Handles() const { return reinterpret_cast<const Entity*>(columns.front().data); }
  Entity* Handles() { return reinterpret_cast<Entity*>(columns.front().data); }
  std::size_t LiveCount() const { return size - holes.size(); }
  const std::vector<Shape::Entry>& Entries() const { return shape_->entries; }
  /// What a row takes, with its links.
  std::size_t RowBytes() const { return cell_bytes_ + link_columns_.size() * sizeof(void*); }
  void PrefetchRow(std::size_t row) const {
    for (const Column& column : columns) Prefetch(column.At(row));
    for (const auto& column : link_columns_) Prefetch(&column->links[row]);
  }

  const std::uint32_t id;
  const std::uint32_t depth;
  std::size_t size = 0;
  std::size_t capacity = 0;
  /// In the order of the shape's entries.
  std::vector<Column> columns;
  std::vector<std::uint32_t> holes;
  /// Whether one of its components is.
  bool flagged = false;
  /// `Tables::Clock` when a row last came, went or moved in memory.
  std::uint64_t touched = 0;

 private:
  friend class AncestorCache;
  friend class Journal;
  friend class RowPlan;
  friend class RowSet;
  friend class Storage;
  friend class StorageCopy;
  friend class Tables;

  Shape* shape_;
  /// The parts that any `RowSet` has here, and those of them that are listed.
  mutable std::vector<RowBits*> bits_;
  mutable std::vector<RowBits*> listed_bits_;
  std::vector<std::unique_ptr<LinkColumn>> link_columns_;
  /// The union of their caches' `Bit`s.
  std::uint64_t linked_caches_ = 0;
  /// The caches whose lookups stop at this table's rows.
  std::vector<AncestorCache*> sources_;
  /// Where the feeds of its components keep new entities.
  std::vector<RowSet*> births_;
  /// Whether a `Feed` follows one of its components.
  bool listed_ = false;
  bool needs_destroy_ = false;
  bool awaits_compaction_ = false;
  /// Whether it is in `Tables::Occupied`.
  bool occupied_ = false;
  std::size_t cell_bytes_ = 0;
  /// Its greatest size since memory was last trimmed.
  std::size_t peak_ = 0;
  Growth growth_;
  Buffer memory_;
};

/// The way from one table to that which differs from it in one component.
struct Passage {
  /// 0 when it leads nowhere.
  std::uint32_t from_id = 0;
  /// As for the shapes' edge.
  std::uint32_t split = 0;
  Table* from = nullptr;
  Table* to = nullptr;
};

/// The order in which tables are visited. It depends on depths and type names alone.
inline bool VisitedBefore(const Table& a, const Table& b) {
  return a.depth != b.depth ? a.depth < b.depth : a.Entries() < b.Entries();
}

/// Consecutive rows of one table.
struct RowRange {
  const Table* table;
  std::size_t begin;
  std::size_t end;
};

}  // namespace warren::detail
