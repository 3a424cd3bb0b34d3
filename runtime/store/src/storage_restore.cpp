// The part of `StorageCopy` that puts it back in a store.

#include <algorithm>
#include <cstring>
#include <tuple>

#include "store/storage_copy.h"
#include "warren/fields.h"

namespace warren::detail {

bool StorageCopy::Restore(Storage& storage) const {
  if (storage.entities_.HasReservations()) storage.rearranged_ = true;
  for (ComponentId id = 0; id < storage.components_.Count() && storage.hidden_count_ != 0; ++id) {
    const EntityBits hidden = storage.components_[id].hidden_;
    hidden.ForEach([&](EntityIndex entity) { storage.Unhide(entity, storage.components_[id]); });
  }
  const bool in_place = IsArrangedLike(storage);
  Journal& journal = storage.journal_;
  journal.BeforeRestore();
  if (!in_place && journal.ListsTree()) RecordTree(storage);
  for (const ComponentId id : journal.listed_) RecordComponent(storage, storage.components_[id]);

  DropSparseCells(storage);
  in_place ? RestoreValues(storage) : RestoreRows(storage);
  RestoreSparseCells(storage);
  if (!in_place) {
    for (const auto& cache : storage.tables_.Caches()) cache->Reset();
    for (const Table* table : storage.tables_.Occupied()) {
      for (const auto& column : table->link_columns_) column->cache->Fill(*column);
    }
    storage.links_stale_ = true;
  }
  for (const auto& [id, entity] : hidden_) storage.Hide(entity, storage.components_[id]);
  return !in_place;
}

void StorageCopy::RecordTree(Storage& storage) const {
  const Entities& entities = storage.entities_;
  Journal& journal = storage.journal_;
  for (EntityIndex entity = entities.FirstLeaf(kRootIndex); entity != 0;
       entity = entities.NextChildrenFirst(entity, kRootIndex)) {
    if (!Exists(entities.HandleOf(entity))) journal.List(entities.HandleOf(entity), kRemoved);
  }
  const auto stays = [&](EntityIndex entity) {
    const Entity parent = HandleOf(slots_.links[entity].parent);
    return entities.Exists(HandleOf(entity)) &&
           entities.HandleOf(entities.ParentOf(entity)) == parent;
  };
  EntityBits moved;
  std::vector<EntityIndex> parents = {kRootIndex};
  for (std::size_t i = 0; i < parents.size(); ++i) {
    // Of the children that stay, those have moved that are out of their present order.
    const bool survives = entities.Exists(HandleOf(parents[i]));
    EntityIndex live = survives ? entities.LinksOf(parents[i]).first_child : 0;
    for (EntityIndex child = slots_.links[parents[i]].first_child; child != 0;
         child = slots_.links[child].next) {
      if (slots_.links[child].first_child != 0) parents.push_back(child);
      if (!stays(child)) {
        journal.List(HandleOf(child), entities.Exists(HandleOf(child)) ? kMoved : kAdded);
        continue;
      }
      while (live != 0 && (!Exists(entities.HandleOf(live)) || !stays(live) || moved.Erase(live))) {
        live = entities.LinksOf(live).next;
      }
      if (live == child) {
        live = entities.LinksOf(live).next;
      } else {
        moved.Insert(child);
        journal.List(HandleOf(child), kMoved);
      }
    }
    for (; live != 0 && !moved.Empty(); live = entities.LinksOf(live).next) moved.Erase(live);
  }
}

void StorageCopy::RecordComponent(const Storage& storage, const ComponentStore& store) const {
  const ComponentType& type = store.type;
  Compare(storage, store, [&](const Comparison& pair) {
    if (pair.live_count == 0 || pair.saved_count == 0) {
      return Journal::List(store, pair.entity, pair.live_count == 0 ? kAdded : kRemoved);
    }
    ChangeKinds kinds = pair.live_enabled != pair.saved_enabled ? kToggled : 0;
    if (pair.live_count != pair.saved_count) kinds |= kRecounted;
    for (std::size_t i = 0; i < pair.live_count; ++i) {
      const std::size_t saved = pair.SavedIndexOf(i);
      if (saved != i) kinds |= type.IsMulti() ? kRecounted : kRemoved | kAdded;
      if (saved == Comparison::kNone || !store.writes_listed_) continue;
      const ConstView live(type.Info(), type.Instance(pair.cell_, i));
      const bool same = type.IsPlain()
                            ? std::memcmp(live.data, &bytes_[pair.saved_], type.CellSize()) == 0 ||
                                  Equal(live, ConstView(type.Info(), &bytes_[pair.saved_]))
                            : Equal(live, instances_[pair.saved_ + saved].value);
      if (!same) kinds |= kWritten;
    }
    Journal::List(store, pair.entity, kinds);
  });
}

void StorageCopy::RestoreCell(const Storage& storage, const ComponentType& type, void* cell,
                              bool alive, Cell saved) const {
  if (type.IsPlain()) return CopyBytes(cell, &bytes_[saved.first], type.CellSize());
  Comparison pair;
  pair.copy_ = this;
  pair.type_ = &type;
  pair.own_store_ = identity_ == storage.identity_;
  pair.cell_ = cell;
  pair.live_count = alive ? type.InstanceCount(cell) : 0;
  pair.saved_ = saved.first;
  pair.saved_count = saved.count;
  const std::span<const Instance> instances =
      std::span(instances_).subspan(saved.first, saved.count);
  const auto construct = [&](void* to, const Instance& instance) {
    type.CopyInstance(to, instance.value.Data());
    if (pair.own_store_) type.SetBirth(to, instance.birth);
  };

  bool in_place = pair.live_count == pair.saved_count;
  for (std::size_t i = 0; i < pair.live_count && in_place; ++i) in_place = pair.IsSame(i, i);
  if (in_place) {
    for (std::size_t i = 0; i < instances.size(); ++i) {
      Assign({type.Info(), type.Instance(cell, i)}, instances[i].value);
    }
  } else if (!type.IsMulti()) {
    if (alive) type.DestroyCell(cell);
    construct(cell, instances.front());
  } else {
    MultiList list = type.AllocateList(saved.count);
    std::vector<std::size_t> sources(saved.count, Comparison::kNone);
    std::vector<std::size_t> dropped;
    for (std::size_t i = 0; i < pair.live_count; ++i) {
      const std::size_t to = pair.SavedIndexOf(i);
      (to != Comparison::kNone ? sources[to] : dropped.emplace_back()) = i;
    }
    for (const std::size_t i : dropped) type.DestroyInstance(type.Instance(cell, i));
    for (std::size_t i = 0; i < instances.size(); ++i) {
      void* to = type.Instance(&list, i);
      if (sources[i] == Comparison::kNone) {
        construct(to, instances[i]);
        continue;
      }
      type.RelocateInstances(static_cast<std::byte*>(to),
                             static_cast<std::byte*>(type.Instance(cell, sources[i])), 1);
      Assign({type.Info(), to}, instances[i].value);
    }
    if (alive) type.FreeList(*static_cast<MultiList*>(cell));
    new (cell) MultiList(list);
  }
  if (!type.IsMulti()) return;
  auto& list = *static_cast<MultiList*>(cell);
  list.size = saved.count;
  list.visible = 0;
  for (std::size_t i = 0; i < instances.size(); ++i) {
    list.states[i] = instances[i].state;
    list.visible += instances[i].state.ignored ? 0 : 1;
  }
}

void StorageCopy::DropSparseCells(Storage& storage) const {
  for (const ComponentStore* store : storage.components_.Sparse()) {
    storage.ForEachHolder(*store, [&](EntityIndex entity, void* cell) {
      if (Find(storage.entities_.HandleOf(entity), *store).count != 0) return;
      store->type.DestroyCell(cell);
      storage.InvalidateDependants(entity, *store);
      storage.components_[store->id].sparse->Erase(entity);
    });
  }
}

void StorageCopy::RestoreSparseCells(Storage& storage) const {
  for (const auto& [id, entity, saved] : sparse_) {
    ComponentStore& store = storage.components_[id];
    SparseSet& set = *store.sparse;
    const bool alive = set.Has(entity);
    if (!alive || (set.FindEnabled(entity) != nullptr) != saved.enabled) {
      storage.InvalidateDependants(entity, store);
    }
    RestoreCell(storage, store.type, alive ? set.Find(entity) : set.Insert(entity), alive, saved);
    set.SetEnabled(entity, saved.enabled);
  }
}

void StorageCopy::RestoreValues(Storage& storage) const {
  for (const TableCopy& saved : tables_) {
    const Table& table = storage.tables_[saved.id];
    for (std::size_t i = 1; i < table.columns.size(); ++i) {
      const Column& column = table.columns[i];
      const ComponentType& type = column.store->type;
      if (type.IsPlain()) {
        std::memcpy(column.data, &bytes_[columns_[saved.first_column + i]],
                    saved.size * column.stride);
        continue;
      }
      for (std::size_t row = 0; row < saved.size; ++row) {
        if (!table.Handles()[row]) continue;
        RestoreCell(storage, type, column.At(row), true, CellAt(saved, i, row, type));
      }
    }
  }
}

Buffer StorageCopy::Park(Storage& storage, std::vector<Parked>& parked) const {
  std::size_t size = 0;
  std::size_t alignment = 1;
  for (const Table* table : storage.tables_.Occupied()) {
    for (const Column& column : table->columns) {
      const ComponentType& type = column.store->type;
      for (std::size_t row = 0; !type.IsPlain() && row < table->size; ++row) {
        const Entity entity = table->Handles()[row];
        if (!entity) continue;
        // Without a birth there is nothing in it to keep.
        if (!type.Ops().has_birth || Find(entity, *column.store).count == 0) {
          type.DestroyCell(column.At(row));
          continue;
        }
        alignment = std::max(alignment, type.CellAlignment());
        size = AlignUp(size, type.CellAlignment());
        parked.push_back({column.store->id, IndexOf(entity), size});
        size += column.stride;
      }
    }
  }
  if (parked.empty()) return {};
  Buffer memory = MakeBuffer(size, alignment);
  for (const auto& [id, entity, offset] : parked) {
    const ComponentStore& store = storage.components_[id];
    store.type.RelocateCells(memory.get() + offset, static_cast<std::byte*>(store.Find(entity)), 1);
  }
  return memory;
}

void StorageCopy::FillTable(Storage& storage, const TableCopy& saved, Table& table,
                            FunctionRef<std::byte*(ComponentId, EntityIndex)> parked) const {
  storage.tables_.Append(table, saved.size);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    const ComponentType& type = column.store->type;
    if (type.IsPlain()) {
      std::memcpy(column.data, &bytes_[columns_[saved.first_column + i]],
                  saved.size * column.stride);
      continue;
    }
    for (std::size_t row = 0; row < saved.size; ++row) {
      const Entity entity = table.Handles()[row];
      if (!entity) continue;
      std::byte* old = type.Ops().has_birth ? parked(column.store->id, IndexOf(entity)) : nullptr;
      if (old != nullptr) type.RelocateCells(column.At(row), old, 1);
      RestoreCell(storage, type, column.At(row), old != nullptr, CellAt(saved, i, row, type));
    }
  }
  for (const std::uint32_t hole : std::span(holes_).subspan(saved.first_hole, saved.hole_count)) {
    storage.tables_.OpenHole(table, hole);
  }
  for (std::size_t row = 0; table.id != saved.id && row < saved.size; ++row) {
    if (const Entity entity = table.Handles()[row])
      storage.entities_.SetLocation(entity, table.id, row);
  }
}

void StorageCopy::RestoreRows(Storage& storage) const {
  Tables& tables = storage.tables_;
  std::vector<Parked> parked;
  const Buffer memory = Park(storage, parked);
  const auto before = [](const Parked& a, const Parked& b) {
    return std::tie(a.component, a.entity) < std::tie(b.component, b.entity);
  };
  std::sort(parked.begin(), parked.end(), before);
  const auto find_parked = [&](ComponentId id, EntityIndex entity) {
    const auto [first, last] =
        std::equal_range(parked.begin(), parked.end(), Parked{id, entity, 0}, before);
    return first != last ? memory.get() + first->offset : nullptr;
  };

  for (const Table* table : tables.Occupied()) tables.Empty(tables[table->id]);
  storage.entities_.Assign(slots_);
  bool same_ids = true;
  for (const TableCopy& saved : tables_) {
    const auto entries = std::span(entries_).subspan(saved.first_column, saved.column_count);
    storage.entries_.assign(entries.begin(), entries.end());
    Table& table = tables.At(tables.ShapeOf(storage.entries_), saved.depth);
    FillTable(storage, saved, table, find_parked);
    same_ids = same_ids && table.id == saved.id;
  }
  storage.entity_count_ = entity_count_;
  storage.rows_stale_ = true;
  storage.arrangement_ = arrangement_;
  storage.rearranged_ = !same_ids || identity_ != storage.identity_;
}

}  // namespace warren::detail
