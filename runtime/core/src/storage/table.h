#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "storage/buffer.h"
#include "warren/detail/world_index.h"

namespace warren::detail {

class AncestorCache;
struct ComponentStore;
struct Table;

/// When something was written. Systems compare it with when they last ran.
using Tick = std::uint64_t;

/// Changes are recorded once for this many rows.
inline constexpr std::size_t kBlockRows = 256;

/// Entities are split into tables by depth, so that visiting tables in order visits parents first.
/// All from this depth down share tables, or a long chain would need a table for each link.
/// An entity that has moved up the tree may keep the deeper table that it had.
inline constexpr std::uint32_t kDepthCap = 16;

struct Column {
  std::byte* At(std::size_t row) const { return data + row * stride; }

  std::byte* data = nullptr;
  std::size_t stride = 0;
  ComponentStore* store = nullptr;
  bool enabled = true;
  /// The last write to each block.
  std::vector<Tick> written = {};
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
struct Table {
  Entity* Handles() const { return reinterpret_cast<Entity*>(columns.front().data); }
  std::size_t LiveCount() const { return size - holes.size(); }
  void PrefetchRow(std::size_t row) const {
    for (const Column& column : columns) Prefetch(column.At(row));
    for (const auto& column : link_columns) Prefetch(&column->links[row]);
  }

  std::uint32_t id = 0;
  std::uint32_t depth = 0;
  Shape* shape = nullptr;
  std::size_t size = 0;
  std::size_t capacity = 0;
  /// In the order of the shape's entries.
  std::vector<Column> columns = {};
  std::vector<std::unique_ptr<LinkColumn>> link_columns = {};
  /// The union of their caches' `Bit`s.
  std::uint64_t linked_caches = 0;
  /// The caches whose lookups stop at this table's rows.
  std::vector<AncestorCache*> sources = {};
  std::vector<std::uint32_t> holes = {};
  /// When a row of each block last arrived, or may have started to match something.
  std::vector<Tick> arrived = {};
  /// Whether one of its components has a hook or an observer.
  bool heard = false;
  bool needs_destroy = false;
  bool awaits_compaction = false;
  /// Whether it is in `Tables::Occupied`.
  bool occupied = false;
  Buffer memory = {};
};

/// The order in which tables are visited. It depends on depths and type names alone.
inline bool VisitedBefore(const Table& a, const Table& b) {
  return a.depth != b.depth ? a.depth < b.depth : a.shape->entries < b.shape->entries;
}

/// Consecutive rows of one table.
struct RowRange {
  const Table* table;
  std::size_t begin;
  std::size_t end;
};

}  // namespace warren::detail
