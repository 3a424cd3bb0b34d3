// Checks the invariants of a store.

#include <algorithm>

#include "store/storage.h"

namespace warren::detail {
namespace {

std::string ValidateLinks(const LinkColumn& column, bool fresh) {
  const Table& table = *column.table;
  LinkColumn counted;
  for (std::size_t row = 0; row < table.size; ++row) {
    const Entity entity = table.Handles()[row];
    if (!entity) continue;
    counted.Count(column.links[row], 1);
    if (fresh &&
        column.cache->Resolve(column.links[row]) != column.cache->FindAbove(IndexOf(entity))) {
      return "a link differs from what a walk up the tree finds";
    }
  }
  if (counted.anchored != column.anchored || counted.per_anchor != column.per_anchor) {
    return "a link column has miscounted its anchors";
  }
  return column.users == 0 ? "a link column has no user" : "";
}

std::string ValidateCell(const ComponentStore& store, const void* cell) {
  if (!store.type.IsMulti()) return {};
  const auto& list = *static_cast<const MultiList*>(cell);
  if (list.size == 0 || list.size > list.capacity) return "a list is empty, or past its capacity";
  for (std::size_t i = 0; i < list.size; ++i) {
    if (list.states[i].ignored != (i >= list.visible)) return "an ignored instance is not last";
  }
  return {};
}

}  // namespace

std::string Storage::ValidateTable(const Table& table) const {
  if (table.size > table.capacity) return "a table is past its capacity";
  if (table.size != 0 && !table.occupied_) return "a table that has rows is not listed";
  if (!table.holes.empty() && !rows_stale_) return "a table has holes that nothing will fill";
  std::size_t holes = 0;
  for (std::size_t row = 0; row < table.size; ++row) {
    const Entity entity = table.Handles()[row];
    holes += entity ? 0 : 1;
    const Location location = entities_.Locate(entity);
    if (entity && (location.Table() != table.id || location.Row() != row)) {
      return "a row's entity is located elsewhere";
    }
  }
  if (holes != table.holes.size() ||
      std::any_of(table.holes.begin(), table.holes.end(),
                  [&](std::uint32_t row) { return row >= table.size || table.Handles()[row]; })) {
    return "a table's holes are not those that it lists";
  }
  for (const Column& column : table.columns) {
    if (column.store->ColumnIn(table.id) != &column) return "a column is not published";
  }
  for (const RowBits* bits : table.bits_) {
    for (std::size_t row = bits->Find(0, table.capacity, true); row != table.capacity;
         row = bits->Find(row + 1, table.capacity, true)) {
      if (!bits->listed || row >= table.size || !table.Handles()[row])
        return "a row set has a bit that stands for no entity";
    }
  }
  for (const auto& column : table.link_columns_) {
    if (std::string fault = ValidateLinks(*column, !links_stale_); !fault.empty()) return fault;
  }
  return {};
}

std::string Storage::ValidateTree() const {
  std::size_t reached = 0;
  for (EntityIndex entity = kRootIndex; entity != 0; entity = entities_.Next(entity, kRootIndex)) {
    if (++reached > entity_count_ || !entities_.IsAlive(entity))
      return "the tree holds a dead slot";
    const EntityIndex first = entities_.LinksOf(entity).first_child;
    EntityIndex previous = 0;
    for (EntityIndex child = first; child != 0; child = entities_.LinksOf(child).next) {
      if (entities_.ParentOf(child) != entity || entities_.Previous(child) != previous) {
        return "a child's links disagree with its family's";
      }
      if (tables_.Of(child).depth < std::min(tables_.Of(entity).depth + 1, kDepthCap)) {
        return "a child would be visited before its parent";
      }
      previous = child;
    }
    if (first != 0 && entities_.LinksOf(first).previous != previous) return "a last child is lost";
  }
  if (reached != entity_count_) return "an entity is outside the tree";
  EntityBits free;
  for (const Entity next : entities_.All().free) {
    if (entities_.IsAlive(IndexOf(next)) || entities_.HandleOf(IndexOf(next)) != next ||
        !free.Insert(IndexOf(next))) {
      return "a slot that is listed as free is not";
    }
  }
  return {};
}

std::string Storage::Validate() const {
  std::string fault = ValidateTree();
  const auto note = [&](std::string found) {
    if (fault.empty()) fault = std::move(found);
  };
  std::size_t rows = 0;
  tables_.ForEach([&](const Table& table) {
    note(ValidateTable(table));
    rows += table.LiveCount();
  });
  if (rows != entity_count_) note("the rows are not as many as the entities");
  const auto occupied = tables_.Occupied();
  for (std::size_t i = 1; i < occupied.size(); ++i) {
    if (!VisitedBefore(*occupied[i - 1], *occupied[i]))
      note("the tables are not in visiting order");
  }
  std::size_t hidden = 0;
  for (ComponentId id = kFirstSchemaComponent; id < components_.Count(); ++id) {
    const ComponentStore& store = components_[id];
    ForEachHolder(store, [&](EntityIndex entity, const void* cell) {
      note(entities_.IsAlive(entity) ? ValidateCell(store, cell) : "a dead slot has a component");
    });
    store.hidden_.ForEach([&](EntityIndex entity) {
      ++hidden;
      if (store.Find(entity) == nullptr) note("a component that is not there is hidden");
    });
  }
  if (hidden != hidden_count_) note("the hidden components are miscounted");
  return fault;
}

}  // namespace warren::detail
