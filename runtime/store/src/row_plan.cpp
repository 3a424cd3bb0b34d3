#include "store/row_plan.h"

#include <algorithm>
#include <cassert>

#include "store/storage.h"

namespace warren::detail {

RowPlan::RowPlan(Storage& storage, const TreeSketch& sketch, std::uint32_t parent_depth)
    : version_(storage.tables_.LayoutVersion()), sparse_(sketch.sparse) {
  PlanTree(sketch);
  const std::vector<Place> places = PlanRows(storage.tables_, sketch, parent_depth);
  for (const auto& cache : storage.tables_.Caches()) PlanLinks(*cache, places);
}

void RowPlan::PlanTree(const TreeSketch& sketch) {
  tree_.resize(sketch.nodes.size());
  for (std::uint32_t number = 1; number < tree_.size(); ++number) {
    const std::uint32_t parent = tree_[number].parent = sketch.nodes[number].parent;
    assert(parent < number);
    if (parent == 0) {
      tops_.push_back(number);
      continue;
    }
    if (tree_[parent].first_child == 0) tree_[parent].first_child = number;
    Links& first = tree_[tree_[parent].first_child];
    if (first.previous != 0) tree_[first.previous].next = number;
    tree_[number].previous = first.previous;
    first.previous = number;
  }
}

std::vector<RowPlan::Place> RowPlan::PlanRows(Tables& tables, const TreeSketch& sketch,
                                              std::uint32_t parent_depth) {
  std::vector<Place> places(tree_.size());
  std::map<const Table*, std::uint32_t> group_of;
  for (std::uint32_t number = 1; number < tree_.size(); ++number) {
    const TreeSketch::Node& node = sketch.nodes[number];
    const std::uint32_t above =
        node.parent != 0 ? groups_[places[node.parent].group].table->depth : parent_depth;
    const std::uint32_t depth = std::min(std::max(above + 1, node.least_depth), kDepthCap);
    Table* table = node.shape->tables[depth];
    if (table == nullptr) table = &tables.At(tables.ShapeOf(node.shape->entries), depth);
    const auto [entry, added] = group_of.try_emplace(table, groups_.size());
    places[number].group = entry->second;
    if (!added) continue;
    groups_.push_back({.table = table,
                       .has_lists = std::any_of(
                           table->columns.begin(), table->columns.end(),
                           [](const Column& column) { return column.store->type.IsMulti(); })});
  }
  const auto place = [&](std::uint32_t number) {
    std::vector<std::uint32_t>& numbers = groups_[places[number].group].numbers;
    places[number].offset = static_cast<std::uint32_t>(numbers.size());
    numbers.push_back(number);
  };
  for (std::uint32_t number = 1; number < tree_.size() && sketch.order.empty(); ++number) {
    place(number);
  }
  for (const TreeSketch::Rows& rows : sketch.order) {
    std::for_each(rows.numbers.begin(), rows.numbers.end(), place);
  }
  for (const TreeSketch::Rows& rows : sketch.order) AddHoles(rows, places);
  return places;
}

void RowPlan::AddHoles(const TreeSketch::Rows& rows, std::span<Place> places) {
  if (rows.holes.empty() || rows.numbers.empty()) return;
  Group& group = groups_[places[rows.numbers.front()].group];
  if (!std::equal(rows.numbers.begin(), rows.numbers.end(), group.numbers.begin(),
                  group.numbers.end())) {
    return;
  }
  group.holes.assign(rows.holes.begin(), rows.holes.end());
  group.numbers.assign(rows.numbers.size() + rows.holes.size(), 1);
  for (const std::uint32_t hole : rows.holes) group.numbers[hole] = 0;
  auto next = rows.numbers.begin();
  for (std::uint32_t row = 0; row < group.numbers.size(); ++row) {
    if (group.numbers[row] != 0) places[group.numbers[row] = *next++].offset = row;
  }
}

void RowPlan::PlanLinks(AncestorCache& cache, std::span<const Place> places) {
  CacheLinks links = {&cache};
  std::vector<bool> stops;
  for (std::uint32_t i = 0; i < groups_.size(); ++i) {
    const Table& table = *groups_[i].table;
    // A sparse source has no column to point into, so such a cache is left to repair itself.
    stops.push_back(!cache.InvolvesSparse() && cache.StopsAt(table));
    links.targets.push_back(cache.Type().EnabledColumnIn(table.id));
    if (LinkColumn* column = cache.ColumnIn(table.id)) links.groups.push_back({column, i, {}});
  }
  if (links.groups.empty()) return;
  // By number, the source whose link its children inherit; 0 is above the tree.
  std::vector<std::uint32_t> sources(tree_.size());
  for (std::uint32_t number = 1; number < tree_.size(); ++number) {
    sources[number] = stops[places[number].group] ? number : sources[tree_[number].parent];
  }
  for (GroupLinks& group : links.groups) {
    group.sources.reserve(groups_[group.group].numbers.size());
    for (const std::uint32_t number : groups_[group.group].numbers) {
      const std::uint32_t source = sources[tree_[number].parent];
      group.sources.push_back(source != 0 ? places[source]
                                          : Place{number != 0 ? kAbove : kHole, 0});
      links.looks_above = links.looks_above || source == 0;
    }
  }
  links_.push_back(std::move(links));
}

void RowPlan::Preset(FunctionRef<const void*(std::uint32_t, const ComponentStore&)> value_of) {
  for (std::uint32_t group = 0; group < groups_.size(); ++group) {
    assert(groups_[group].holes.empty());
    for (const Column& column : std::span(groups_[group].table->columns).subspan(1)) {
      if (column.stride == 0 || !column.store->type.IsPlain()) continue;
      const std::size_t offset = bytes_.size();
      for (const std::uint32_t number : groups_[group].numbers) {
        const auto* data = static_cast<const std::byte*>(value_of(number, *column.store));
        bytes_.insert(bytes_.end(), data, data + column.stride);
      }
      presets_.push_back({&column, group, offset, bytes_.size() - offset});
    }
  }
}

std::size_t RowPlan::BytesToGrow(bool emptied) const {
  std::size_t bytes = 0;
  for (const Group& group : groups_) {
    const Table& table = *group.table;
    const std::size_t needed = group.numbers.size() + (emptied ? 0 : table.size);
    if (needed > table.capacity) {
      bytes += GrownCapacity(table.capacity, needed) * (table.RowBytes() + sizeof(void*));
    }
  }
  return bytes;
}

inline void RowPlan::PlaceRows(Storage& storage, std::span<const Entity> handles,
                               std::size_t copies) {
  // A few rows go to each of many tables, whose ends the processor does not think to fetch.
  for (const PresetCells& preset : presets_) {
    const std::byte* cells = preset.column->At(groups_[preset.group].table->size);
    for (std::size_t offset = 0; offset < std::min(preset.size, 4 * kCacheLine);
         offset += kCacheLine)
      Prefetch(cells + offset);
  }
  for (Group& group : groups_) {
    Table& table = *group.table;
    const std::uint32_t id = table.id;
    std::size_t row = group.first_row =
        storage.tables_.Append(table, copies * group.numbers.size());
    Entity* const column = table.Handles();
    for (std::size_t copy = 0; copy < copies; ++copy) {
      const Entity* const own = &handles[copy * tree_.size()];
      for (const std::uint32_t number : group.numbers) {
        const Entity handle = column[row] = own[number];
        if (number != 0) storage.entities_.SetLocation(handle, id, row);
        ++row;
      }
    }
    for (const std::uint32_t hole : group.holes) {
      assert(copies == 1);
      storage.tables_.OpenHole(table, group.first_row + hole);
      storage.rows_stale_ = true;
    }
    if (!group.has_lists) continue;
    for (const Column& cells : table.columns) {
      if (!cells.store->type.IsMulti()) continue;
      for (std::size_t i = group.first_row; i < row; ++i) new (cells.At(i)) MultiList();
    }
  }
}

inline void RowPlan::WriteTree(Entities& entities, EntityIndex parent, EntityIndex before,
                               const Entity* handles) const {
  for (std::size_t number = 1; number < tree_.size(); ++number) {
    const Links& links = tree_[number];
    entities.SetLinks(IndexOf(handles[number]),
                      {IndexOf(handles[links.parent]), IndexOf(handles[links.first_child]),
                       IndexOf(handles[links.next]), IndexOf(handles[links.previous])});
    entities.Enrol(IndexOf(handles[number]));
  }
  for (const std::uint32_t top : tops_) entities.Link(IndexOf(handles[top]), parent, before);
}

inline void RowPlan::WriteLinks(EntityIndex parent, std::size_t copies) const {
  for (const CacheLinks& links : links_) {
    void* const above = links.looks_above ? links.cache->LinkBelow(parent) : nullptr;
    for (const GroupLinks& group : links.groups) {
      void** link = group.column->links.data() + groups_[group.group].first_row;
      for (std::size_t copy = 0; copy < copies; ++copy) {
        for (const Place source : group.sources) {
          void* found = above;
          if (source.group < kHole) {
            const Group& holders = groups_[source.group];
            const std::size_t row = holders.first_row + copy * holders.numbers.size();
            const Column* target = links.targets[source.group];
            found = target != nullptr ? target->At(row + source.offset) : nullptr;
          }
          if (source.group != kHole) group.column->Count(found, 1);
          *link++ = found;
        }
      }
    }
  }
}

void RowPlan::AddSparseCells(Storage& storage, const Entity* handles) const {
  for (const auto& [number, store, enabled] : sparse_) {
    SparseSet& set = *storage.components_[store->id].sparse;
    void* cell = set.Insert(IndexOf(handles[number]));
    if (store->type.IsMulti()) new (cell) MultiList();
    if (!enabled) set.SetEnabled(IndexOf(handles[number]), false);
    storage.journal_.Note(*store, IndexOf(handles[number]), kAdded, enabled);
  }
}

inline void RowPlan::Record(Storage& storage, std::span<const Entity> handles,
                            std::size_t copies) const {
  Journal& journal = storage.journal_;
  for (std::size_t i = 0; journal.ListsTree() && i < handles.size(); ++i) {
    if (handles[i]) journal.List(handles[i], kAdded);
  }
  for (const Group& group : groups_) {
    const std::size_t first = group.first_row;
    if (group.holes.empty()) {
      Journal::NoteBirths(*group.table, first, first + copies * group.numbers.size());
      continue;
    }
    for (std::size_t row = first; row < first + group.numbers.size(); ++row) {
      if (group.numbers[row - first] != 0) Journal::NoteBirths(*group.table, row, row + 1);
    }
  }
}

void RowPlan::BuildOne(Storage& storage, Table& table, EntityIndex parent, EntityIndex before,
                       Entity handle) {
  Entities& entities = storage.entities_;
  entities.Settle();
  assert(entities.IsAlive(parent) && (before == 0 || entities.ParentOf(before) == parent));
  assert(!entities.Exists(handle) && !entities.IsStale(handle));
  const std::size_t row = storage.tables_.Append(table, 1);
  table.Handles()[row] = handle;
  entities.SetLocation(handle, table.id, row);
  entities.Enrol(IndexOf(handle));
  entities.Link(IndexOf(handle), parent, before);
  for (const auto& column : table.link_columns_) {
    column->Count(column->links[row] = column->cache->LinkBelow(parent), 1);
  }
  storage.journal_.List(handle, kAdded);
  Journal::NoteBirths(table, row, row + 1);
  ++storage.entity_count_;
  storage.links_stale_ = storage.rearranged_ = true;
}

void RowPlan::Build(Storage& storage, EntityIndex parent, EntityIndex before,
                    std::span<const Entity> handles) {
  Entities& entities = storage.entities_;
  entities.Settle();
  const std::size_t copies = handles.size() == tree_.size() ? 1 : handles.size() / tree_.size();
  assert(IsCurrent(storage.tables_) && handles.size() == copies * tree_.size());
  assert(entities.IsAlive(parent) && (before == 0 || entities.ParentOf(before) == parent));
  for (std::size_t i = 0; i < handles.size(); ++i) {
    assert(!entities.Exists(handles[i]) && entities.IsStale(handles[i]) == (i % tree_.size() == 0));
  }
  PlaceRows(storage, handles, copies);
  for (const PresetCells& preset : presets_) {
    std::byte* cells = preset.column->At(groups_[preset.group].first_row);
    for (std::size_t copy = 0; copy < copies; ++copy)
      CopyBytes(cells + copy * preset.size, &bytes_[preset.offset], preset.size);
  }
  for (std::size_t first = 0; first < handles.size(); first += tree_.size())
    WriteTree(entities, parent, before, &handles[first]);
  WriteLinks(parent, copies);
  for (std::size_t first = 0; !sparse_.empty() && first < handles.size(); first += tree_.size())
    AddSparseCells(storage, &handles[first]);
  for (const CacheLinks& links : links_) {
    if (!links.cache->InvolvesSparse()) continue;
    for (const Entity handle : handles) {
      if (handle && entities.HasChildren(IndexOf(handle)) && links.cache->IsSource(IndexOf(handle)))
        links.cache->Invalidate(IndexOf(handle));
    }
  }
  Record(storage, handles, copies);
  storage.entity_count_ += handles.size() - copies;
  storage.links_stale_ = storage.rearranged_ = true;
}

}  // namespace warren::detail
