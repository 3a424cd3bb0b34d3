#pragma once

#include <algorithm>
#include <cassert>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "store/ancestor_cache.h"
#include "store/component_registry.h"
#include "store/row_set.h"

namespace warren::detail {

enum class Presence : std::uint8_t { kAbsent, kEnabled, kDisabled };

/// Hears of tables as they come and go. The id of one that has gone is used again.
class TableListener {
 public:
  /// The table is still empty.
  virtual void OnNewTable(const Table& table) = 0;
  /// Its columns are elsewhere in memory now.
  virtual void OnReallocated(const Table& /*table*/) {}
  /// These are empty, and are about to be freed.
  virtual void OnDroppedTables(std::span<const Table* const> tables) = 0;

 protected:
  ~TableListener() = default;

 private:
  friend class Tables;
  std::list<TableListener*>::iterator place_;
};

/// Every table of a world, and their rows. It keeps locations, row sets and ancestor caches in
/// step with the rows that it moves.
class Tables {
 public:
  Tables(ComponentRegistry& components, Entities& entities);

  /// Every id is below this.
  std::size_t IdLimit() const { return tables_.size(); }
  const Table& operator[](std::size_t id) const { return *tables_[id]; }
  Table& operator[](std::size_t id) { return *tables_[id]; }
  const Table& Of(EntityIndex entity) const {
    return (*this)[entities_.LocationOf(entity).Table()];
  }
  Table& Of(EntityIndex entity) { return (*this)[entities_.LocationOf(entity).Table()]; }
  template <class Visit>
  void ForEach(const Visit& visit) const {
    for (std::size_t id = 1; id < tables_.size(); ++id) {
      if (tables_[id]) visit(static_cast<const Table&>(*tables_[id]));
    }
  }
  /// Every table that has a row, and any emptied since the last `Compact`, in visiting order.
  std::span<const Table* const> Occupied() const { return occupied_; }
  /// The rows at the depth cap and below, parents first. It needs compacted tables.
  std::span<const RowRange> DeepOrder() const;
  /// Rises when a table or a shape is freed, or a table that was there gains or loses a link
  /// column.
  std::size_t LayoutVersion() const { return layout_version_; }

  /// Rises when a row comes, goes or moves in memory, other than by a restore.
  std::uint64_t Clock() const { return clock_; }

  void Listen(TableListener& listener);
  void StopListening(TableListener& listener) { listeners_.erase(listener.place_); }

  /// That of an entity with no components, which is never freed.
  Shape& BareShape() const { return *bare_shape_; }
  Shape& ShapeOf(const std::vector<Shape::Entry>& entries);
  /// What `Change` gives, if that is known already; or null.
  static Shape* Neighbour(const Shape& from, ComponentId component, Presence presence);
  Shape& Change(Shape& from, ComponentId component, Presence presence) {
    return *EdgeFrom(from, component, presence).to;
  }
  Table& At(Shape& shape, std::uint32_t depth) {
    depth = std::min(depth, kDepthCap);
    return shape.tables[depth] != nullptr ? *shape.tables[depth] : Create(shape, depth);
  }
  /// Brings the tables up to date with whether a component is flagged and followed.
  void Reclassify(ComponentStore& store);

  /// Caches and link columns last for as long as they have been acquired more often than released.
  AncestorCache& AcquireCache(Source source, ComponentStore& type, ComponentStore* marker);
  void ReleaseCache(const AncestorCache& cache);
  LinkColumn& AcquireLinks(const AncestorCache& cache, Table& table);
  void ReleaseLinks(const LinkColumn& column);
  std::span<const std::unique_ptr<AncestorCache>> Caches() { return caches_; }

  /// Adds uninitialised rows, and returns the first. It may move the table's other rows.
  std::size_t Append(Table& table, std::size_t count) {
    if (table.holes.size() * 2 > table.size || table.size + count > table.capacity ||
        !table.occupied_) [[unlikely]] {
      MakeRoom(table, count);
    }
    const std::size_t first = table.size;
    table.size += count;
    table.peak_ = std::max(table.peak_, table.size);
    Touch(table);
    return first;
  }
  /// Frees a row whose components have been destroyed or moved away.
  void Vacate(Table& table, std::size_t row) {
    Uncount(table, row);
    RowSet::EraseRow(table, row);
    FreeRow(table, row);
  }
  /// The same for a row that has never had links.
  void OpenHole(Table& table, std::size_t row) {
    Touch(table);
    table.Handles()[row] = Entity();
    table.holes.push_back(static_cast<std::uint32_t>(row));
    if (!table.awaits_compaction_) holed_.push_back(&table);
    table.awaits_compaction_ = true;
  }
  /// Frees every row, without counting out their links.
  void Empty(Table& table) {
    Touch(table);
    table.size = 0;
    table.holes.clear();
    any_emptied_ = true;
  }
  /// Moves an entity to the table that differs in one component. A cell that only the old table has
  /// must have been destroyed. The new table's cell is returned, uninitialised if it is new.
  template <Presence kPresence>
  void* Move(Entity entity, Location location, const ComponentStore& store);
  /// Moves it to a table of the same shape.
  void Move(EntityIndex entity, Table& to);
  /// Fills every hole, and returns whether there was one.
  bool Compact();
  void InvalidateDeepOrder() { deep_order_valid_ = false; }

  /// Ends a burst of growth, and returns whether rows may have moved in memory.
  bool Fit();
  /// Frees most of the room that has gone unused since the last call, and the tables that have, if
  /// they are many. The tables must be compacted. Rows keep their order.
  void Trim();

 private:
  const Shape::Edge& AddEdge(Shape& from, ComponentId component, Presence presence);
  const Shape::Edge& EdgeFrom(Shape& from, ComponentId component, Presence presence);
  void FindPassage(Table& from, const ComponentStore& store, Presence presence);
  Table& Create(Shape& shape, std::uint32_t depth);
  static void Classify(Table& table);
  static AncestorCache& Own(const AncestorCache& cache);
  void Touch(Table& table) {
    table.touched = ++clock_;
    if (table.depth == kDepthCap) deep_order_valid_ = false;
  }
  static void Uncount(const Table& table, std::size_t row) {
    for (const auto& column : table.link_columns_) {
      if (column->anchored != 0) column->Count(column->links[row], -1);
    }
  }
  void FreeRow(Table& table, std::size_t row) {
    assert(row < table.size);
    table.LiveCount() == 1 ? Empty(table) : OpenHole(table, row);
  }
  std::size_t TakeRow(Table& table);
  /// Gives the entity its new row, with all but its cells.
  std::size_t BeginMove(Entity entity, const Table& from, std::size_t old_row, Table& to);
  /// Does the parts of a move that concern links and row sets.
  void MoveRest(EntityIndex entity, const Table& from, std::size_t old_row, Table& to,
                std::size_t row);
  void MakeRoom(Table& table, std::size_t count);
  void Compact(Table& table);
  void InvalidateDependants(const Table& table, EntityIndex entity);
  void BuildDeepOrder() const;

  void Grow(Table& table, std::size_t needed);
  void Reallocate(Table& table, std::size_t capacity);
  void ReleaseSpareMemory(const Table& growing);
  void Drop(std::span<const Table* const> tables);

  ComponentRegistry& components_;
  Entities& entities_;
  std::map<std::vector<Shape::Entry>, Shape> shapes_;
  Shape* bare_shape_ = &ShapeOf({Shape::MakeEntry(kEntityIdComponent, true)});
  /// Null at each of `free_ids_`.
  std::vector<std::unique_ptr<Table>> tables_;
  std::vector<std::uint32_t> free_ids_;
  std::vector<std::unique_ptr<AncestorCache>> caches_;
  std::size_t caches_made_ = 0;
  std::list<TableListener*> listeners_;
  /// The table that the listeners are hearing of.
  const Table* newest_ = nullptr;
  std::size_t layout_version_ = 0;
  std::uint64_t clock_ = 0;
  std::vector<Table*> holed_;
  std::vector<const Table*> occupied_;
  bool any_emptied_ = false;
  bool any_grown_ = false;
  /// The bytes of all tables' cells, and the figure at which to look for spare ones.
  std::size_t allocated_ = 0;
  std::size_t next_survey_ = 0;

  mutable std::vector<RowRange> deep_order_;
  mutable bool deep_order_valid_ = true;
  mutable EntityBits ordered_;
  mutable std::vector<EntityIndex> unordered_ancestors_;
};

inline void Tables::InvalidateDependants(const Table& table, EntityIndex entity) {
  if (table.sources_.empty() || !entities_.HasChildren(entity)) return;
  for (AncestorCache* cache : table.sources_) cache->Invalidate(entity);
}

}  // namespace warren::detail
