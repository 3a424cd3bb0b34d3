#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "store/storage.h"

namespace warren::detail {

/// All that a store held at one time, apart from `RuntimeData` and the journal. It does not refer
/// to the store, and fits any that has the same components.
class StorageCopy {
 public:
  /// One entity's component, as the store has it now and as the copy does.
  class Comparison {
   public:
    static constexpr std::size_t kNone = SIZE_MAX;

    /// Which saved instance a live one is, or the reverse; or `kNone`. Those that are paired live
    /// through a restore.
    std::size_t SavedIndexOf(std::size_t instance) const;
    std::size_t LiveIndexOf(std::size_t instance) const;

    Entity entity;
    /// 0 when it lacks the component.
    std::size_t live_count = 0;
    std::size_t saved_count = 0;
    bool live_enabled = false;
    bool saved_enabled = false;

   private:
    friend class StorageCopy;

    bool IsSame(std::size_t live, std::size_t saved) const;

    const StorageCopy* copy_ = nullptr;
    const ComponentType* type_ = nullptr;
    void* cell_ = nullptr;
    /// A plain component's bytes; or the index of the first instance.
    std::size_t saved_ = 0;
    bool own_store_ = false;
  };

  /// It keeps its memory from one call to the next.
  void Capture(Storage& storage);
  /// About how much memory it holds.
  std::size_t Bytes() const;
  /// Tells the journal of the differences. Returns whether any but those in values were possible.
  bool Restore(Storage& storage) const;

  /// Visits each entity that has the component on either side. It may skip a plain one that is on
  /// both and has not been toggled, if its value is the same or nothing follows writes to it.
  void Compare(const Storage& storage, const ComponentStore& store,
               FunctionRef<void(const Comparison&)> visit) const;
  /// One instance of an entity that has it in the copy.
  ConstView ValueOf(Entity entity, const ComponentStore& store, std::size_t instance) const;

 private:
  /// An instance of a component that is not plain.
  struct Instance {
    Value value;
    Birth birth;
    InstanceState state;
  };
  /// For a plain component, an offset in `bytes_`. For another, a part of `instances_`.
  struct Cell {
    std::size_t first = 0;
    std::uint32_t count = 0;
    bool enabled = false;
  };
  struct TableCopy {
    std::uint32_t id = 0;
    std::uint32_t depth = 0;
    std::size_t size = 0;
    /// Where its parts start: in `entries_` and `columns_`, and in `holes_`.
    std::size_t first_column = 0;
    std::size_t column_count = 0;
    std::size_t first_hole = 0;
    std::size_t hole_count = 0;
  };
  struct SparseCell {
    ComponentId component;
    EntityIndex entity;
    Cell cell;
  };
  /// A cell that is waiting, outside its table, for its new row.
  struct Parked {
    ComponentId component;
    EntityIndex entity;
    std::size_t offset;
  };

  /// A live column's counterpart: the first `rows` of each can be compared.
  struct Twin {
    std::size_t rows = 0;
    const Entity* handles = nullptr;
    const std::byte* cells = nullptr;
  };

  void CaptureTable(const Table& table);
  std::size_t AddBytes(const void* bytes, std::size_t size);
  Cell AddInstances(const ComponentType& type, void* cell, bool enabled);

  Entity HandleOf(EntityIndex entity) const;
  bool Exists(Entity entity) const;
  const Entity* HandlesOf(const TableCopy& table) const;
  Cell CellAt(const TableCopy& table, std::size_t column, std::size_t row,
              const ComponentType& type) const;
  /// Its count is 0 when the entity lacks the component.
  Cell Find(Entity entity, const ComponentStore& store) const;
  std::span<const SparseCell> CellsOf(const ComponentStore& sparse) const;
  /// The table's `column_count` if it has none.
  std::size_t ColumnOf(const TableCopy& table, const ComponentStore& store) const;
  /// For a plain component that the table has.
  Twin TwinOf(const Table& table, const ComponentStore& store) const;
  Comparison Pair(const Storage& storage, const ComponentStore& store, Entity entity) const;
  bool IsArrangedLike(const Storage& storage) const;

  void RecordTree(Storage& storage) const;
  void RecordComponent(const Storage& storage, const ComponentStore& store) const;
  void DropSparseCells(Storage& storage) const;
  void RestoreSparseCells(Storage& storage) const;
  void RestoreValues(Storage& storage) const;
  void RestoreRows(Storage& storage) const;
  Buffer Park(Storage& storage, std::vector<Parked>& parked) const;
  void FillTable(Storage& storage, const TableCopy& saved, Table& table,
                 FunctionRef<std::byte*(ComponentId, EntityIndex)> parked) const;
  /// `cell` is uninitialised unless it is `alive`.
  void RestoreCell(const Storage& storage, const ComponentType& type, void* cell, bool alive,
                   Cell saved) const;

  std::shared_ptr<const char> identity_;
  std::uint64_t arrangement_ = 0;
  Entities::Slots slots_;
  std::size_t entity_count_ = 0;
  std::vector<TableCopy> tables_;
  /// By a table's id, its index in `tables_`.
  std::vector<std::uint32_t> table_indices_;
  std::vector<Shape::Entry> entries_;
  /// For each entry: an offset in `bytes_` for a plain component, and else an index into `cells_`.
  std::vector<std::size_t> columns_;
  std::vector<std::uint32_t> holes_;
  std::vector<Cell> cells_;
  /// Sorted.
  std::vector<SparseCell> sparse_;
  std::vector<std::pair<ComponentId, EntityIndex>> hidden_;
  /// These two keep their sizes, so that a capture only overwrites them.
  std::vector<std::byte> bytes_;
  std::vector<Instance> instances_;
  std::size_t byte_count_ = 0;
  std::size_t instance_count_ = 0;
};

}  // namespace warren::detail
