#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "storage/ancestor_cache.h"
#include "storage/component_registry.h"

namespace warren::detail {

enum class Presence : std::uint8_t { kAbsent, kEnabled, kDisabled };

/// Every table of a world, and their rows. It keeps locations and ancestor caches in step with the
/// rows that it moves, and knows nothing of hooks.
class Tables {
 public:
  Tables(ComponentRegistry& components, Entities& entities, const Tick& now);

  /// Called for each new table, which is still empty.
  std::function<void(Table&)> on_new_table;

  std::size_t Count() const { return tables_.size(); }
  Table& operator[](std::size_t id) const { return *tables_[id]; }
  Table& Of(EntityIndex entity) const { return *tables_[entities_.LocationOf(entity).Table()]; }

  /// Every table that has a row, and any emptied since the last `Compact`, in visiting order.
  std::span<Table* const> Occupied() const { return occupied_; }

  Shape& ShapeOf(const std::vector<Shape::Entry>& entries);
  Shape& Change(Shape& from, ComponentId component, Presence presence);
  Table& At(Shape& shape, std::uint32_t depth) {
    depth = std::min(depth, kDepthCap);
    return shape.tables[depth] != nullptr ? *shape.tables[depth] : Create(shape, depth);
  }

  AncestorCache& Cache(Source source, ComponentStore& type, ComponentStore* marker);
  std::span<const std::unique_ptr<AncestorCache>> Caches() const { return caches_; }

  /// Adds uninitialised rows, and returns the first. It may move the table's other rows.
  std::size_t Append(Table& table, std::size_t count) {
    // Without this, a world that creates and destroys between updates would grow without end. It
    // ignores the capacity, which a save does not restore, since it decides the order of rows.
    if (table.holes.size() * 2 > table.size) Compact(table);
    if (table.size + count > table.capacity) {
      Grow(table, GrownCapacity(table.capacity, table.size + count));
    }
    if (!table.occupied) Occupy(table);
    const std::size_t first = table.size;
    table.size += count;
    for (std::size_t block = first / kBlockRows; block * kBlockRows < table.size; ++block) {
      table.arrived[block] = now_;
    }
    Touch(table);
    return first;
  }
  /// Frees a row whose components have been destroyed or moved away.
  void Vacate(Table& table, std::size_t row) {
    for (const auto& column : table.link_columns) column->Count(column->links[row], -1);
    Touch(table);
    if (table.LiveCount() == 1) {
      table.size = 0;
      any_emptied_ = true;
      table.holes.clear();
      return;
    }
    table.Handles()[row] = Entity();
    table.holes.push_back(static_cast<std::uint32_t>(row));
    if (!table.awaits_compaction) holed_.push_back(&table);
    table.awaits_compaction = true;
  }
  /// Moves an entity to another table. Cells that only the old table has must have been destroyed;
  /// those that only the new one has are left uninitialised.
  void Move(EntityIndex entity, Table& to);
  /// Fills every hole.
  void Compact();

  /// The rows at the depth cap and below, parents first.
  std::span<const RowRange> DeepOrder();
  void InvalidateDeepOrder() { deep_order_valid_ = false; }

 private:
  Table& Create(Shape& shape, std::uint32_t depth);
  void Touch(const Table& table) {
    if (table.depth == kDepthCap) deep_order_valid_ = false;
  }
  std::size_t TakeRow(Table& table);
  void Occupy(Table& table);
  void Grow(Table& table, std::size_t capacity);
  void Compact(Table& table);
  void InvalidateDependants(const Table& table, EntityIndex entity);
  void BuildDeepOrder();

  ComponentRegistry& components_;
  Entities& entities_;
  const Tick& now_;
  std::map<std::vector<Shape::Entry>, Shape> shapes_;
  std::vector<std::unique_ptr<Table>> tables_;
  std::vector<std::unique_ptr<AncestorCache>> caches_;
  std::vector<Table*> holed_;
  std::vector<Table*> occupied_;
  bool any_emptied_ = false;

  std::vector<RowRange> deep_order_;
  bool deep_order_valid_ = true;
  EntityBits ordered_;
  std::vector<EntityIndex> unordered_ancestors_;
};

}  // namespace warren::detail
