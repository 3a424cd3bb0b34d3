#include "storage/tables.h"

#include <algorithm>
#include <utility>

#include "world/errors.h"

namespace warren::detail {

Tables::Tables(ComponentRegistry& components, Entities& entities, const Tick& now)
    : components_(components), entities_(entities), now_(now) {
  tables_.push_back(std::make_unique<Table>());  // Table 0, of the slots that are not alive.
}

Shape& Tables::ShapeOf(const std::vector<Shape::Entry>& entries) {
  const auto found = shapes_.find(entries);
  return found != shapes_.end() ? found->second
                                : shapes_.emplace(entries, Shape{entries}).first->second;
}

Shape& Tables::Change(Shape& from, ComponentId component, Presence presence) {
  const std::uint32_t change = component * 4 + static_cast<std::uint32_t>(presence);
  const auto edge = std::lower_bound(
      from.edges.begin(), from.edges.end(), change,
      [](const Shape::Edge& known, std::uint32_t wanted) { return known.change < wanted; });
  if (edge != from.edges.end() && edge->change == change) return *edge->to;

  std::vector<Shape::Entry> entries = from.entries;
  std::erase_if(entries, [&](Shape::Entry entry) { return entry / 2 == component; });
  if (presence != Presence::kAbsent) {
    const Shape::Entry entry = Shape::MakeEntry(component, presence == Presence::kEnabled);
    entries.insert(std::lower_bound(entries.begin(), entries.end(), entry), entry);
  }
  return *from.edges.insert(edge, {change, &ShapeOf(entries)})->to;
}

Table& Tables::Create(Shape& shape, std::uint32_t depth) {
  // They take many gigabytes by then, so this counts as running out of memory.
  if (tables_.size() >> Location::kTableBits != 0) {
    Abort("warren: too many sets of components; make those that come and go sparse");
  }
  const auto id = static_cast<std::uint32_t>(tables_.size());
  Table& table = *tables_.emplace_back(new Table{.id = id, .depth = depth, .shape = &shape});
  shape.tables[depth] = &table;
  for (const Shape::Entry entry : shape.entries) {
    ComponentStore& store = components_[entry / 2];
    table.columns.push_back({TagAddress(), store.type.CellSize(), &store, entry % 2 == 0});
    table.needs_destroy = table.needs_destroy || store.type.NeedsDestroy();
  }
  for (Column& column : table.columns) components_.Publish(id, column);
  for (const auto& cache : caches_) {
    if (cache->StopsAt(table)) table.sources.push_back(cache.get());
  }
  if (on_new_table) on_new_table(table);
  return table;
}

AncestorCache& Tables::Cache(Source source, ComponentStore& type, ComponentStore* marker) {
  for (AncestorCache* cache : type.caches) {
    if (cache->Is(source, type, marker)) return *cache;
  }
  AncestorCache& cache =
      *caches_.emplace_back(new AncestorCache(source, type, marker, now_, caches_.size()));
  for (const auto& table : tables_) {
    if (cache.StopsAt(*table)) table->sources.push_back(&cache);
  }
  return cache;
}

inline void Tables::InvalidateDependants(const Table& table, EntityIndex entity) {
  if (table.sources.empty() || !entities_.HasChildren(entity)) return;
  for (AncestorCache* cache : table.sources) cache->Invalidate(entity);
}

void Tables::Occupy(Table& table) {
  const auto before = [](const Table* a, const Table* b) { return VisitedBefore(*a, *b); };
  occupied_.insert(std::lower_bound(occupied_.begin(), occupied_.end(), &table, before), &table);
  table.occupied = true;
}

void Tables::Grow(Table& table, std::size_t capacity) {
  std::size_t alignment = kCacheLine;
  for (const Column& column : table.columns) {
    alignment = std::max(alignment, column.store->type.CellAlignment());
  }
  std::size_t size = 0;
  for (const Column& column : table.columns) size += AlignUp(capacity * column.stride, alignment);
  Buffer memory = MakeBuffer(size, alignment);

  const std::size_t blocks = (capacity + kBlockRows - 1) / kBlockRows;
  const Entity* handles = table.Handles();
  std::byte* data = memory.get();
  for (Column& column : table.columns) {
    column.written.resize(blocks);
    if (column.stride == 0) continue;
    const ComponentType& type = column.store->type;
    if (table.holes.empty() || !type.NeedsDestroy()) {
      type.RelocateCells(data, column.data, table.size);
    } else {
      for (std::size_t row = 0; row < table.size; ++row) {
        if (handles[row]) type.RelocateCells(data + row * column.stride, column.At(row), 1);
      }
    }
    column.data = data;
    components_.Publish(table.id, column);
    data += AlignUp(capacity * column.stride, alignment);
  }
  for (std::size_t row = 0; row < table.size; ++row) {
    if (handles[row]) InvalidateDependants(table, IndexOf(handles[row]));
  }
  for (const auto& column : table.link_columns) {
    column->links.reserve(capacity);
    column->links.resize(capacity);
  }
  table.arrived.resize(blocks);
  table.capacity = capacity;
  table.memory = std::move(memory);
}

inline std::size_t Tables::TakeRow(Table& table) {
  if (table.holes.empty()) return Append(table, 1);
  // Filling a hole saves the move that compaction would make, and its memory is still warm.
  const std::size_t row = table.holes.back();
  table.holes.pop_back();
  table.arrived[row / kBlockRows] = now_;
  Touch(table);
  return row;
}

void Tables::Move(EntityIndex entity, Table& to) {
  Table& from = Of(entity);
  const std::size_t old_row = entities_.LocationOf(entity).Row();
  const std::size_t row = TakeRow(to);
  const Entity handle = to.Handles()[row] = entities_.HandleOf(entity);
  for (const Column& column : std::span(to.columns).subspan(1)) {
    if (const Column* old = column.store->ColumnIn(from.id)) {
      column.store->type.RelocateCells(column.At(row), old->At(old_row), 1);
    }
  }
  for (const auto& column : to.link_columns) {
    const LinkColumn* old = column->cache->ColumnIn(from.id);
    column->links[row] =
        old != nullptr ? old->links[old_row] : column->cache->LinkBelow(entities_.ParentOf(entity));
    column->Count(column->links[row], 1);
  }
  Vacate(from, old_row);
  entities_.SetLocation(handle, to.id, row);
  InvalidateDependants(from, entity);
  if (to.sources != from.sources) InvalidateDependants(to, entity);
}

void Tables::Compact(Table& table) {
  if (table.holes.empty()) return;
  const std::size_t live = table.LiveCount();
  std::erase_if(table.holes, [&](std::uint32_t hole) { return hole >= live; });
  std::sort(table.holes.begin(), table.holes.end());
  // The last rows fill the holes in order, which keeps neighbours together.
  const Entity* handles = table.Handles();
  std::size_t from = live;
  for (const std::size_t hole : table.holes) {
    while (!handles[from]) ++from;
    for (const Column& column : table.columns) {
      column.store->type.RelocateCells(column.At(hole), column.At(from), 1);
    }
    for (const auto& column : table.link_columns) column->links[hole] = column->links[from];
    table.arrived[hole / kBlockRows] = now_;
    entities_.SetLocation(handles[hole], table.id, hole);
    InvalidateDependants(table, IndexOf(handles[hole]));
    ++from;
  }
  table.holes.clear();
  table.size = live;
  Touch(table);
}

void Tables::Compact() {
  for (Table* table : holed_) {
    Compact(*table);
    table->awaits_compaction = false;
  }
  holed_.clear();
  if (!std::exchange(any_emptied_, false)) return;
  for (Table* table : occupied_) table->occupied = table->size != 0;
  std::erase_if(occupied_, [](const Table* table) { return !table->occupied; });
}

std::span<const RowRange> Tables::DeepOrder() {
  if (!deep_order_valid_) BuildDeepOrder();
  return deep_order_;
}

void Tables::BuildDeepOrder() {
  deep_order_.clear();
  ordered_.Clear();
  const auto emit = [&](EntityIndex entity) {
    const Table* table = &Of(entity);
    const std::size_t row = entities_.LocationOf(entity).Row();
    if (deep_order_.empty() || deep_order_.back().table != table || deep_order_.back().end != row) {
      deep_order_.push_back({table, row, row});
    }
    ++deep_order_.back().end;
  };
  // Rows go in table order, except that each waits for its ancestors.
  for (const Table* table : occupied_) {
    if (table->depth != kDepthCap) continue;
    for (std::size_t row = 0; row < table->size; ++row) {
      for (EntityIndex entity = IndexOf(table->Handles()[row]);
           Of(entity).depth == kDepthCap && ordered_.Insert(entity);
           entity = entities_.ParentOf(entity)) {
        unordered_ancestors_.push_back(entity);
      }
      std::for_each(unordered_ancestors_.rbegin(), unordered_ancestors_.rend(), emit);
      unordered_ancestors_.clear();
    }
  }
  deep_order_valid_ = true;
}

}  // namespace warren::detail
