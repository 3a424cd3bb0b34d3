// The part of `Tables` that takes memory, and gives it back.

#include <algorithm>
#include <utility>

#include "store/tables.h"

namespace warren::detail {
namespace {

/// A table keeps this much however little it holds, so that small ones never allocate twice.
constexpr std::size_t kKeptBytes = std::size_t{16} << 10U;
constexpr std::size_t kKeptTables = 256;
/// Room counts as spare when it is this many times what is used.
constexpr std::size_t kSpareFactor = 4;
constexpr std::size_t kLittleMemory = std::size_t{1} << 20U;

}  // namespace

void Tables::Grow(Table& table, std::size_t needed) {
  if (allocated_ > next_survey_) ReleaseSpareMemory(table);
  Reallocate(table, table.growth_.Next(table.capacity, needed));
  any_grown_ = true;
}

bool Tables::Fit() {
  if (!std::exchange(any_grown_, false)) return false;
  for (const auto& table : tables_) {
    if (!table) continue;
    const std::size_t capacity = table->growth_.Settle(table->capacity, table->peak_);
    if (capacity != table->capacity) Reallocate(*table, capacity);
  }
  return true;
}

// Entities that pass through many tables between two trims would leave each of them at full size.
void Tables::ReleaseSpareMemory(const Table& growing) {
  std::size_t used = 0;
  std::size_t spare = 0;
  ForEach([&](const Table& table) {
    used += table.LiveCount() * table.cell_bytes_;
    if (table.size == 0) spare += table.capacity * table.cell_bytes_;
  });
  if (used != 0 && spare > kSpareFactor * used + 16 * kLittleMemory) {
    ForEach([&](const Table& table) {
      if (table.size == 0 && &table != &growing) Reallocate(*tables_[table.id], 0);
    });
  }
  next_survey_ = allocated_ + allocated_ / 4 + kLittleMemory;
}

void Tables::Reallocate(Table& table, std::size_t capacity) {
  assert(capacity >= table.size);
  std::size_t alignment = kCacheLine;
  for (const Column& column : table.columns) {
    alignment = std::max(alignment, column.store->type.CellAlignment());
  }
  std::size_t size = 0;
  for (const Column& column : table.columns) size += AlignUp(capacity * column.stride, alignment);
  Buffer memory = capacity != 0 ? MakeBuffer(size, alignment) : Buffer();
  for (const auto& column : table.link_columns_) {
    column->links.reserve(capacity);
    column->links.resize(capacity);
    column->links.shrink_to_fit();
  }
  RowSet::Resize(table, capacity);

  const Entity* handles = table.Handles();
  std::byte* data = memory.get();
  for (Column& column : table.columns) {
    if (column.stride == 0) continue;
    const ComponentType& type = column.store->type;
    if (table.holes.empty() || !type.NeedsDestroy()) {
      type.RelocateCells(data, column.data, table.size);
    } else {
      for (std::size_t row = 0; row < table.size; ++row) {
        if (handles[row]) type.RelocateCells(data + row * column.stride, column.At(row), 1);
      }
    }
    column.data = data != nullptr ? data : TagAddress();
    components_.Publish(table.id, column.store->id, &column);
    data += AlignUp(capacity * column.stride, alignment);
  }
  for (std::size_t row = 0; row < table.size; ++row) {
    if (handles[row]) InvalidateDependants(table, IndexOf(handles[row]));
  }
  if (table.holes.capacity() > capacity) table.holes.shrink_to_fit();
  allocated_ = allocated_ - table.capacity * table.cell_bytes_ + capacity * table.cell_bytes_;
  table.capacity = capacity;
  table.touched = ++clock_;
  table.memory_ = std::move(memory);
  for (TableListener* listener : listeners_) listener->OnReallocated(table);
}

void Tables::Trim() {
  assert(holed_.empty());
  std::size_t idle = 0;
  ForEach([&](const Table& table) { idle += table.peak_ == 0 ? 1 : 0; });
  if (idle > std::max(kKeptTables, occupied_.size())) {
    std::vector<const Table*> dropped;
    ForEach([&](const Table& table) {
      if (table.peak_ == 0) dropped.push_back(&table);
    });
    Drop(dropped);
  }
  for (const auto& table : tables_) {
    if (!table) continue;
    const std::size_t peak = std::exchange(table->peak_, table->size);
    if (table->capacity > kSpareFactor * peak &&
        table->capacity * table->cell_bytes_ > kKeptBytes) {
      Reallocate(*table, 2 * peak);
    }
  }
  next_survey_ = std::min(next_survey_, 2 * allocated_ + kLittleMemory);
}

void Tables::Drop(std::span<const Table* const> tables) {
  for (TableListener* listener : listeners_) listener->OnDroppedTables(tables);
  for (const Table* table : tables) {
    assert(table->size == 0 && !table->occupied_ && table->link_columns_.empty());
    const std::uint32_t id = table->id;
    for (const Column& column : table->columns) components_.Publish(id, column.store->id, nullptr);
    allocated_ -= table->capacity * table->cell_bytes_;
    table->shape_->tables[table->depth] = nullptr;
    free_ids_.push_back(id);
    tables_[id].reset();
  }
  for (ComponentId id = 0; id < components_.Count(); ++id) components_[id].passages_ = {};
  std::sort(free_ids_.begin(), free_ids_.end(), std::greater<>());
  for (auto& [entries, shape] : shapes_) shape.edges = std::vector<Shape::Edge>();
  std::erase_if(shapes_, [&](const auto& entry) {
    const auto& own = entry.second.tables;
    return &entry.second != bare_shape_ &&
           std::all_of(own.begin(), own.end(), [](const Table* table) { return table == nullptr; });
  });
  ++layout_version_;
}

}  // namespace warren::detail
