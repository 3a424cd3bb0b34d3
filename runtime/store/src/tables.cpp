#include "store/tables.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include "warren/detail/compiler.h"

namespace warren::detail {
namespace {

std::uint32_t EdgeOf(ComponentId component, Presence presence) {
  return component * 4 + static_cast<std::uint32_t>(presence);
}

auto FindEdge(const std::vector<Shape::Edge>& edges, std::uint32_t change) {
  return std::lower_bound(
      edges.begin(), edges.end(), change,
      [](const Shape::Edge& known, std::uint32_t wanted) { return known.change < wanted; });
}

WARREN_GNU(always_inline)
inline void MoveCell(const Column& to, std::size_t row, const Column& from, std::size_t old_row) {
  if (to.trivial) [[likely]] {
    return CopyBytes(to.At(row), from.data + old_row * to.stride, to.stride);
  }
  to.store->type.RelocateInstances(to.At(row), from.At(old_row), 1);
}

}  // namespace

Tables::Tables(ComponentRegistry& components, Entities& entities)
    : components_(components), entities_(entities) {
  // Table 0, of the slots that are not alive.
  tables_.push_back(std::make_unique<Table>(0, 0, nullptr));
}

void Tables::Listen(TableListener& listener) {
  listener.place_ = listeners_.insert(listeners_.end(), &listener);
}

Shape& Tables::ShapeOf(const std::vector<Shape::Entry>& entries) {
  const auto found = shapes_.find(entries);
  return found != shapes_.end() ? found->second
                                : shapes_.emplace(entries, Shape{entries}).first->second;
}

Shape* Tables::Neighbour(const Shape& from, ComponentId component, Presence presence) {
  const auto edge = FindEdge(from.edges, EdgeOf(component, presence));
  return edge != from.edges.end() && edge->change == EdgeOf(component, presence) ? edge->to
                                                                                 : nullptr;
}

const Shape::Edge& Tables::EdgeFrom(Shape& from, ComponentId component, Presence presence) {
  const auto edge = FindEdge(from.edges, EdgeOf(component, presence));
  return edge != from.edges.end() && edge->change == EdgeOf(component, presence)
             ? *edge
             : AddEdge(from, component, presence);
}

WARREN_GNU(noinline)
const Shape::Edge& Tables::AddEdge(Shape& from, ComponentId component, Presence presence) {
  std::vector<Shape::Entry> entries = from.entries;
  std::erase_if(entries, [&](Shape::Entry entry) { return entry / 2 == component; });
  const Shape::Entry entry = Shape::MakeEntry(component, presence == Presence::kEnabled);
  const auto place = std::lower_bound(entries.begin(), entries.end(), entry);
  const auto split = static_cast<std::uint32_t>(place - entries.begin());
  if (presence != Presence::kAbsent) entries.insert(place, entry);
  const std::uint32_t change = EdgeOf(component, presence);
  return *from.edges.insert(FindEdge(from.edges, change), {change, split, &ShapeOf(entries)});
}

WARREN_GNU(noinline)
void Tables::FindPassage(Table& from, const ComponentStore& store, Presence presence) {
  const Shape::Edge edge = EdgeFrom(*from.shape_, store.id, presence);
  store.passages_[static_cast<std::size_t>(presence)] = {from.id, edge.split, &from,
                                                         &At(*edge.to, from.depth)};
}

Table& Tables::Create(Shape& shape, std::uint32_t depth) {
  if (free_ids_.empty()) {
    // They take many gigabytes by then, so this counts as running out of memory.
    if (tables_.size() >> Location::kTableBits != 0) {
      static_cast<void>(std::fputs(
          "warren: too many sets of components; make those that come and go sparse\n", stderr));
      std::abort();
    }
    tables_.emplace_back();
    free_ids_.push_back(static_cast<std::uint32_t>(tables_.size() - 1));
  }
  const std::uint32_t id = free_ids_.back();
  Table& table = *(tables_[id] = std::make_unique<Table>(id, depth, &shape));
  free_ids_.pop_back();
  shape.tables[depth] = &table;
  table.columns.reserve(shape.entries.size());
  for (const Shape::Entry entry : shape.entries) {
    const ComponentStore& store = components_[entry / 2];
    table.columns.push_back({TagAddress(), store.type.CellSize(), &store, entry % 2 == 0,
                             store.type.RelocatesTrivially()});
    table.needs_destroy_ = table.needs_destroy_ || store.type.NeedsDestroy();
    table.cell_bytes_ += store.type.CellSize();
    components_.Publish(id, store.id, &table.columns.back());
  }
  Classify(table);
  for (const auto& cache : caches_) {
    if (cache->StopsAt(table)) table.sources_.push_back(cache.get());
  }
  newest_ = &table;
  for (TableListener* listener : listeners_) listener->OnNewTable(table);
  newest_ = nullptr;
  return table;
}

void Tables::Classify(Table& table) {
  table.flagged = table.listed_ = false;
  table.births_.clear();
  for (const Column& column : table.columns) {
    const ComponentStore& store = *column.store;
    table.flagged = table.flagged || store.flagged_;
    table.births_.insert(table.births_.end(), store.births_.begin(), store.births_.end());
    table.listed_ = table.listed_ || !store.feeds_.empty();
  }
}

void Tables::Reclassify(ComponentStore& store) {
  store.Classify();
  for (std::size_t id = 0; id < store.columns_.size(); ++id) {
    if (store.columns_[id] != nullptr) Classify(*tables_[id]);
  }
}

AncestorCache& Tables::AcquireCache(Source source, ComponentStore& type, ComponentStore* marker) {
  for (AncestorCache* cache : type.caches_) {
    if (!cache->Is(source, type, marker)) continue;
    ++cache->users_;
    return *cache;
  }
  AncestorCache& cache =
      *caches_.emplace_back(new AncestorCache(source, type, marker, caches_made_++));
  cache.users_ = 1;
  for (const auto& table : tables_) {
    if (table && cache.StopsAt(*table)) table->sources_.push_back(&cache);
  }
  return cache;
}

AncestorCache& Tables::Own(const AncestorCache& cache) {
  const std::vector<AncestorCache*>& caches = cache.Type().caches_;
  return **std::find(caches.begin(), caches.end(), &cache);
}

void Tables::ReleaseCache(const AncestorCache& cache) {
  if (--Own(cache).users_ != 0) return;
  assert(cache.column_count_ == 0);
  for (const auto& table : tables_) {
    if (table) std::erase(table->sources_, &cache);
  }
  std::erase_if(caches_, [&](const auto& known) { return known.get() == &cache; });
}

LinkColumn& Tables::AcquireLinks(const AncestorCache& cache, Table& table) {
  AncestorCache& own = Own(cache);
  LinkColumn* column = own.ColumnIn(table.id);
  if (column == nullptr) {
    column = &own.AddColumn(table);
    if (&table != newest_) ++layout_version_;
  }
  ++column->users;
  return *column;
}

void Tables::ReleaseLinks(const LinkColumn& column) {
  if (--column.cache->ColumnIn(column.table->id)->users != 0) return;
  column.cache->RemoveColumn(*column.table);
  ++layout_version_;
}

void Tables::MakeRoom(Table& table, std::size_t count) {
  // Without this, a world that creates and destroys between updates would grow without end. It
  // ignores the capacity, which a save does not restore, since it decides the order of rows.
  if (table.holes.size() * 2 > table.size) Compact(table);
  if (table.size + count > table.capacity) Grow(table, table.size + count);
  if (table.occupied_) return;
  const auto before = [](const Table* a, const Table* b) { return VisitedBefore(*a, *b); };
  occupied_.insert(std::lower_bound(occupied_.begin(), occupied_.end(), &table, before), &table);
  table.occupied_ = true;
}

inline std::size_t Tables::TakeRow(Table& table) {
  if (table.holes.empty()) return Append(table, 1);
  // Filling a hole saves the move that compaction would make, and its memory is still warm.
  const std::size_t row = table.holes.back();
  table.holes.pop_back();
  Touch(table);
  return row;
}

WARREN_GNU(always_inline)
inline std::size_t Tables::BeginMove(Entity entity, const Table& from, std::size_t old_row,
                                     Table& to) {
  assert(&from != &to && from.Handles()[old_row] == entity);
  const std::size_t row = TakeRow(to);
  to.Handles()[row] = entity;
  entities_.SetLocation(entity, to.id, row);
  if ((to.linked_caches_ | from.linked_caches_) != 0 || !to.sources_.empty() ||
      !from.sources_.empty() || !from.listed_bits_.empty()) {
    MoveRest(IndexOf(entity), from, old_row, to, row);
  }
  return row;
}

template <Presence kPresence>
void* Tables::Move(Entity entity, Location location, const ComponentStore& store) {
  const Passage& passage = store.passages_[static_cast<std::size_t>(kPresence)];
  if (passage.from_id != location.Table())
    FindPassage(*tables_[location.Table()], store, kPresence);
  Table& from = *passage.from;
  Table& to = *passage.to;
  const std::size_t old_row = location.Row();
  const Column* const split = to.columns.data() + passage.split;
  const std::size_t row = BeginMove(entity, from, old_row, to);
  const Column* const end = to.columns.data() + to.columns.size();
  const Column* old = from.columns.data() + 1;
  const Column* column = to.columns.data() + 1;
  while (column != split) MoveCell(*column++, row, *old++, old_row);
  void* const cell = kPresence != Presence::kAbsent ? split->At(row) : nullptr;
  if (kPresence == Presence::kEnabled && to.columns.size() != from.columns.size()) ++column;
  if (kPresence == Presence::kAbsent) ++old;
  while (column != end) MoveCell(*column++, row, *old++, old_row);
  FreeRow(from, old_row);
  return cell;
}
template void* Tables::Move<Presence::kAbsent>(Entity, Location, const ComponentStore&);
template void* Tables::Move<Presence::kEnabled>(Entity, Location, const ComponentStore&);
template void* Tables::Move<Presence::kDisabled>(Entity, Location, const ComponentStore&);

void Tables::Move(EntityIndex entity, Table& to) {
  Table& from = Of(entity);
  const std::size_t old_row = entities_.LocationOf(entity).Row();
  const std::size_t row = BeginMove(entities_.HandleOf(entity), from, old_row, to);
  for (std::size_t i = 1; i < to.columns.size(); ++i)
    MoveCell(to.columns[i], row, from.columns[i], old_row);
  FreeRow(from, old_row);
}

WARREN_GNU(noinline)
void Tables::MoveRest(EntityIndex entity, const Table& from, std::size_t old_row, Table& to,
                      std::size_t row) {
  Prefetch(&entities_.LinksOf(entity));
  from.PrefetchRow(old_row);
  for (const auto& column : to.link_columns_) {
    const LinkColumn* old = column->cache->ColumnIn(from.id);
    column->links[row] =
        old != nullptr ? old->links[old_row] : column->cache->LinkBelow(entities_.ParentOf(entity));
    column->Count(column->links[row], 1);
  }
  Uncount(from, old_row);
  RowSet::MoveRow(from, old_row, to, row);
  InvalidateDependants(from, entity);
  if (to.sources_ != from.sources_) InvalidateDependants(to, entity);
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
    for (const Column& column : table.columns) MoveCell(column, hole, column, from);
    if (!table.listed_bits_.empty()) RowSet::MoveRow(table, from, table, hole);
    for (const auto& column : table.link_columns_) column->links[hole] = column->links[from];
    entities_.SetLocation(handles[hole], table.id, hole);
    InvalidateDependants(table, IndexOf(handles[hole]));
    ++from;
  }
  table.holes.clear();
  table.size = live;
  Touch(table);
}

bool Tables::Compact() {
  bool any_hole = false;
  for (Table* table : holed_) {
    any_hole = any_hole || !table->holes.empty();
    Compact(*table);
    table->awaits_compaction_ = false;
  }
  holed_.clear();
  if (!std::exchange(any_emptied_, false)) return any_hole;
  for (const Table* table : occupied_) tables_[table->id]->occupied_ = table->size != 0;
  std::erase_if(occupied_, [](const Table* table) { return !table->occupied_; });
  return any_hole;
}

std::span<const RowRange> Tables::DeepOrder() const {
  if (!deep_order_valid_) BuildDeepOrder();
  return deep_order_;
}

void Tables::BuildDeepOrder() const {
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
