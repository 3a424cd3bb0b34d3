// The part of `StorageCopy` that fills it and reads it.

#include <algorithm>
#include <cstring>

#include "store/storage_copy.h"
#include "warren/detail/live_values.h"
#include "warren/fields.h"

namespace warren::detail {
namespace {

template <class T>
bool AreSame(const T* a, const T* b, std::size_t first, std::size_t count) {
  return std::memcmp(a + first, b + first, count * sizeof(T)) == 0;
}

/// Visits the rows below `size`, apart from those below `common` that are the `same`. It asks about
/// many at once, since as a rule they are.
template <class Same, class Visit>
void ForEachOtherRow(std::size_t size, std::size_t common, const Same& same, const Visit& visit) {
  constexpr std::size_t kBlock = 64;
  for (std::size_t begin = 0; begin < common; begin += kBlock) {
    const std::size_t end = std::min(common, begin + kBlock);
    if (same(begin, end - begin)) continue;
    for (std::size_t row = begin; row < end; ++row) {
      if (!same(row, 1)) visit(row);
    }
  }
  for (std::size_t row = common; row < size; ++row) visit(row);
}

}  // namespace

void StorageCopy::Capture(Storage& storage) {
  storage.Settle();
  if (std::exchange(storage.rearranged_, false))
    storage.arrangement_ = ++storage.arrangements_made_;
  if (!IsArrangedLike(storage)) {
    identity_ = nullptr;  // Until the slots are whole.
    slots_ = storage.entities_.All();
  }
  identity_ = storage.identity_;
  arrangement_ = storage.arrangement_;
  entity_count_ = storage.entity_count_;
  tables_.clear();
  entries_.clear();
  columns_.clear();
  holes_.clear();
  cells_.clear();
  sparse_.clear();
  hidden_.clear();
  byte_count_ = instance_count_ = 0;
  table_indices_.resize(storage.tables_.IdLimit());
  for (const Table* table : storage.tables_.Occupied()) {
    if (table->size != 0) CaptureTable(*table);
  }
  for (const ComponentStore* store : storage.components_.Sparse()) {
    const ComponentType& type = store->type;
    const auto first = static_cast<std::ptrdiff_t>(sparse_.size());
    storage.ForEachHolder(*store, [&](EntityIndex entity, void* cell) {
      const bool enabled = store->FindEnabled(entity) != nullptr;
      sparse_.push_back({store->id, entity,
                         type.IsPlain() ? Cell{AddBytes(cell, type.CellSize()), 1, enabled}
                                        : AddInstances(type, cell, enabled)});
    });
    std::sort(sparse_.begin() + first, sparse_.end(),
              [](const SparseCell& a, const SparseCell& b) { return a.entity < b.entity; });
  }
  for (ComponentId id = 0; id < storage.components_.Count() && storage.hidden_count_ != 0; ++id) {
    storage.components_[id].hidden_.ForEach(
        [&](EntityIndex entity) { hidden_.emplace_back(id, entity); });
  }
  instances_.erase(instances_.begin() + static_cast<std::ptrdiff_t>(instance_count_),
                   instances_.end());
}

std::size_t StorageCopy::Bytes() const {
  const auto held = [](const auto&... lists) {
    return ((lists.capacity() * sizeof *lists.data()) + ...);
  };
  std::size_t bytes = held(slots_.locations, slots_.links, slots_.origins, slots_.serials,
                           slots_.free, tables_, entries_, cells_, sparse_, bytes_, instances_);
  for (const Instance& instance : instances_) bytes += BytesOf(instance.value);
  return bytes;
}

void StorageCopy::CaptureTable(const Table& table) {
  table_indices_[table.id] = static_cast<std::uint32_t>(tables_.size());
  tables_.push_back({table.id, table.depth, table.size, entries_.size(), table.columns.size(),
                     holes_.size(), table.holes.size()});
  entries_.insert(entries_.end(), table.Entries().begin(), table.Entries().end());
  holes_.insert(holes_.end(), table.holes.begin(), table.holes.end());
  for (const Column& column : table.columns) {
    const ComponentType& type = column.store->type;
    if (type.IsPlain()) {
      columns_.push_back(AddBytes(column.data, table.size * column.stride));
      continue;
    }
    columns_.push_back(cells_.size());
    for (std::size_t row = 0; row < table.size; ++row) {
      cells_.push_back(table.Handles()[row] ? AddInstances(type, column.At(row), column.enabled)
                                            : Cell());
    }
  }
}

std::size_t StorageCopy::AddBytes(const void* bytes, std::size_t size) {
  const std::size_t offset = AlignUp(byte_count_, alignof(std::max_align_t));
  byte_count_ = offset + size;
  // One more, so that even a tag has an address.
  if (byte_count_ >= bytes_.size()) bytes_.resize(byte_count_ + 1);
  std::memcpy(&bytes_[offset], bytes, size);
  return offset;
}

StorageCopy::Cell StorageCopy::AddInstances(const ComponentType& type, void* cell, bool enabled) {
  const Cell saved = {instance_count_, static_cast<std::uint32_t>(type.InstanceCount(cell)),
                      enabled};
  for (std::size_t i = 0; i < saved.count; ++i, ++instance_count_) {
    const ConstView value(type.Info(), type.Instance(cell, i));
    if (instance_count_ == instances_.size()) {
      instances_.push_back({Value(value), 0, {}});
    } else if (Value& old = instances_[instance_count_].value; &old.Type() == value.type) {
      Assign(old, value);
    } else {
      old = Value(value);
    }
    Instance& instance = instances_[instance_count_];
    instance.birth = type.BirthOf(value.data);
    if (type.IsMulti()) instance.state = static_cast<const MultiList*>(cell)->states[i];
  }
  return saved;
}

bool StorageCopy::IsArrangedLike(const Storage& storage) const {
  return identity_ == storage.identity_ && arrangement_ == storage.arrangement_ &&
         !storage.rearranged_;
}

Entity StorageCopy::HandleOf(EntityIndex entity) const {
  if (entity >= slots_.locations.size() || slots_.locations[entity].Table() == 0) return {};
  return Entity::FromBits(std::uint64_t{slots_.locations[entity].Generation()} << 32U | entity);
}

bool StorageCopy::Exists(Entity entity) const {
  return entity && HandleOf(IndexOf(entity)) == entity;
}

const Entity* StorageCopy::HandlesOf(const TableCopy& table) const {
  return reinterpret_cast<const Entity*>(&bytes_[columns_[table.first_column]]);
}

StorageCopy::Cell StorageCopy::CellAt(const TableCopy& table, std::size_t column, std::size_t row,
                                      const ComponentType& type) const {
  const std::size_t first = columns_[table.first_column + column];
  if (!type.IsPlain()) return cells_[first + row];
  return {first + row * type.CellSize(), 1, entries_[table.first_column + column] % 2 == 0};
}

std::span<const StorageCopy::SparseCell> StorageCopy::CellsOf(const ComponentStore& sparse) const {
  const auto [first, last] = std::equal_range(
      sparse_.begin(), sparse_.end(), SparseCell{sparse.id, 0, {}},
      [](const SparseCell& a, const SparseCell& b) { return a.component < b.component; });
  return {first, last};
}

StorageCopy::Cell StorageCopy::Find(Entity entity, const ComponentStore& store) const {
  if (!Exists(entity)) return {};
  if (store.sparse) {
    const std::span<const SparseCell> cells = CellsOf(store);
    const auto found =
        std::partition_point(cells.begin(), cells.end(),
                             [&](const SparseCell& cell) { return cell.entity < IndexOf(entity); });
    return found != cells.end() && found->entity == IndexOf(entity) ? found->cell : Cell();
  }
  const Location location = slots_.locations[IndexOf(entity)];
  const TableCopy& table = tables_[table_indices_[location.Table()]];
  const std::size_t column = ColumnOf(table, store);
  return column != table.column_count ? CellAt(table, column, location.Row(), store.type) : Cell();
}

ConstView StorageCopy::ValueOf(Entity entity, const ComponentStore& store,
                               std::size_t instance) const {
  const Cell cell = Find(entity, store);
  assert(instance < cell.count);
  if (store.type.IsPlain()) return {store.type.Info(), &bytes_[cell.first]};
  return instances_[cell.first + instance].value;
}

bool StorageCopy::Comparison::IsSame(std::size_t live, std::size_t saved) const {
  if (!type_->Ops().has_birth) return live == saved && live_count == saved_count;
  return own_store_ &&
         type_->BirthOf(type_->Instance(cell_, live)) == copy_->instances_[saved_ + saved].birth;
}

std::size_t StorageCopy::Comparison::SavedIndexOf(std::size_t instance) const {
  // Instances seldom change places, so the search starts at the same one.
  for (std::size_t step = 0; step < saved_count; ++step) {
    if (IsSame(instance, (instance + step) % saved_count)) return (instance + step) % saved_count;
    if (!type_->Ops().has_birth) break;
  }
  return kNone;
}

std::size_t StorageCopy::Comparison::LiveIndexOf(std::size_t instance) const {
  for (std::size_t step = 0; step < live_count; ++step) {
    const std::size_t live = (instance + live_count - step) % live_count;
    if (IsSame(live, instance)) return live;
    if (!type_->Ops().has_birth) break;
  }
  return kNone;
}

StorageCopy::Comparison StorageCopy::Pair(const Storage& storage, const ComponentStore& store,
                                          Entity entity) const {
  const Cell saved = Find(entity, store);
  Comparison pair;
  pair.entity = entity;
  pair.copy_ = this;
  pair.type_ = &store.type;
  pair.own_store_ = identity_ == storage.identity_;
  pair.saved_ = saved.first;
  pair.saved_count = saved.count;
  pair.saved_enabled = saved.enabled;
  pair.cell_ = storage.entities_.Exists(entity) ? store.Find(IndexOf(entity)) : nullptr;
  if (pair.cell_ != nullptr) {
    pair.live_count = store.type.InstanceCount(pair.cell_);
    pair.live_enabled = store.FindEnabled(IndexOf(entity)) != nullptr;
  }
  return pair;
}

std::size_t StorageCopy::ColumnOf(const TableCopy& table, const ComponentStore& store) const {
  std::size_t column = 0;
  while (column < table.column_count && entries_[table.first_column + column] / 2 != store.id)
    ++column;
  return column;
}

StorageCopy::Twin StorageCopy::TwinOf(const Table& table, const ComponentStore& store) const {
  if (table.id >= table_indices_.size() || table_indices_[table.id] >= tables_.size() ||
      tables_[table_indices_[table.id]].id != table.id)
    return {};
  const TableCopy& saved = tables_[table_indices_[table.id]];
  const std::size_t index = ColumnOf(saved, store);
  if (index == saved.column_count ||
      entries_[saved.first_column + index] !=
          Shape::MakeEntry(store.id, store.ColumnIn(table.id)->enabled))
    return {};
  return {std::min(saved.size, table.size), HandlesOf(saved),
          &bytes_[columns_[saved.first_column + index]]};
}

void StorageCopy::Compare(const Storage& storage, const ComponentStore& store,
                          FunctionRef<void(const Comparison&)> visit) const {
  const Entities& entities = storage.entities_;
  const auto visit_live = [&](Entity entity) {
    if (entity) visit(Pair(storage, store, entity));
  };
  const auto visit_if_new = [&](Entity entity) {
    if (!entities.Exists(entity) || store.Find(IndexOf(entity)) == nullptr) visit_live(entity);
  };
  if (store.sparse) {
    store.sparse->ForEachOwner([&](EntityIndex entity) { visit_live(entities.HandleOf(entity)); });
    for (const SparseCell& cell : CellsOf(store)) visit_if_new(HandleOf(cell.entity));
    return;
  }
  const bool in_place = IsArrangedLike(storage);
  for (const Table* table : storage.tables_.Occupied()) {
    const Column* column = store.ColumnIn(table->id);
    if (column == nullptr) continue;
    const Twin twin = store.type.IsPlain() ? TwinOf(*table, store) : Twin();
    const auto same = [&](std::size_t row, std::size_t count) {
      return (in_place || AreSame(table->Handles(), twin.handles, row, count)) &&
             (!store.writes_listed_ ||
              AreSame(column->data, twin.cells, row * column->stride, count * column->stride));
    };
    ForEachOtherRow(table->size, twin.rows, same,
                    [&](std::size_t row) { visit_live(table->Handles()[row]); });
  }
  for (std::size_t i = 0; i < tables_.size() && !in_place; ++i) {
    const TableCopy& saved = tables_[i];
    if (ColumnOf(saved, store) == saved.column_count) continue;
    const Table* table = store.ColumnIn(saved.id) != nullptr ? &storage.tables_[saved.id] : nullptr;
    const auto same = [&](std::size_t row, std::size_t count) {
      return AreSame(table->Handles(), HandlesOf(saved), row, count);
    };
    ForEachOtherRow(saved.size, table != nullptr ? std::min(saved.size, table->size) : 0, same,
                    [&](std::size_t row) { visit_if_new(HandlesOf(saved)[row]); });
  }
}

}  // namespace warren::detail
