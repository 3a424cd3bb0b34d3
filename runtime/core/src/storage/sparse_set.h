#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "storage/component_type.h"
#include "storage/table.h"

namespace warren::detail {

/// The cells of a `sparse` component. A cell never moves, so links to it need no repair.
class SparseSet {
 public:
  explicit SparseSet(const ComponentType& type) : type_(type) {}

  std::size_t Count() const { return count_; }
  /// The entity of each slot that has been used; 0 for a free one.
  std::span<const EntityIndex> Owners() const { return owners_; }

  void* Find(EntityIndex entity) const {
    const std::uint32_t entry = EntryOf(entity);
    return entry != 0 ? Cell(entry / 2 - 1) : nullptr;
  }
  void* FindEnabled(EntityIndex entity) const {
    const std::uint32_t entry = EntryOf(entity);
    return (entry & 1U) != 0 ? Cell(entry / 2 - 1) : nullptr;
  }

  /// An uninitialised, enabled cell for an entity that has none.
  void* Insert(EntityIndex entity, Tick now) {
    if (entity >= entries_.size()) GrowEntries(entity);
    if (free_.empty()) AddPage();
    const std::uint32_t slot = free_.back();
    free_.pop_back();
    owners_[slot] = entity;
    written_[slot] = now;
    entries_[entity] = (slot + 1) * 2 + 1;
    ++count_;
    return Cell(slot);
  }
  /// Frees a cell that has been destroyed.
  void Erase(EntityIndex entity) {
    const std::uint32_t slot = entries_[entity] / 2 - 1;
    owners_[slot] = 0;
    free_.push_back(slot);
    entries_[entity] = 0;
    --count_;
  }
  void SetEnabled(EntityIndex entity, bool enabled) {
    entries_[entity] = (entries_[entity] & ~1U) | (enabled ? 1U : 0U);
  }

  /// The last write to an entity's cell; 0 when it has none.
  Tick Written(EntityIndex entity) const {
    const std::uint32_t entry = EntryOf(entity);
    return entry != 0 ? written_[entry / 2 - 1] : 0;
  }
  void MarkWritten(EntityIndex entity, Tick now) {
    if (const std::uint32_t entry = EntryOf(entity)) written_[entry / 2 - 1] = now;
  }

 private:
  static constexpr std::uint32_t kPageCells = 64;

  std::uint32_t EntryOf(EntityIndex entity) const {
    return entity < entries_.size() ? entries_[entity] : 0;
  }
  void* Cell(std::uint32_t slot) const {
    return pages_[slot / kPageCells].get() + slot % kPageCells * type_.CellSize();
  }
  void GrowEntries(EntityIndex entity);
  void AddPage();

  const ComponentType& type_;
  /// For each entity: 0, or its slot plus one, times two, plus one when enabled.
  std::vector<std::uint32_t> entries_;
  std::vector<Buffer> pages_;
  std::vector<EntityIndex> owners_;
  std::vector<Tick> written_;
  std::vector<std::uint32_t> free_;
  std::size_t count_ = 0;
};

}  // namespace warren::detail
