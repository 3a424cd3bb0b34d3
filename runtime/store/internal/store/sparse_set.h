#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "store/component_type.h"
#include "store/table.h"

namespace warren::detail {

/// The cells of a `sparse` component. Only `Trim` moves them.
class SparseSet {
 public:
  explicit SparseSet(const ComponentType& type) : type_(type), cell_size_(type.CellSize()) {}

  std::size_t Count() const { return count_; }
  template <class Visit>
  void ForEachOwner(const Visit& visit) const {
    for (const std::uint32_t owner : owners_) {
      if ((owner & kFree) == 0) visit(owner);
    }
  }

  bool Has(EntityIndex entity) const { return EntryOf(entity) != 0; }
  void* Find(EntityIndex entity) const {
    const std::uint32_t entry = EntryOf(entity);
    return entry != 0 ? Cell(entry / 2 - 1) : nullptr;
  }
  void* FindEnabled(EntityIndex entity) const {
    const std::uint32_t entry = EntryOf(entity);
    return (entry & 1U) != 0 ? Cell(entry / 2 - 1) : nullptr;
  }

  /// An uninitialised, enabled cell for an entity that has none.
  void* Insert(EntityIndex entity) {
    if (!HasRoomFor(entity)) MakeRoomFor(entity);
    return InsertInRoom(entity);
  }
  /// The same; or null, if it has one or there is no room.
  void* TryInsert(EntityIndex entity) {
    return HasRoomFor(entity) && entries_[entity] == 0 ? InsertInRoom(entity) : nullptr;
  }
  /// Frees a cell that has been destroyed.
  void Erase(EntityIndex entity) {
    const std::uint32_t slot = std::exchange(entries_[entity], 0) / 2 - 1;
    owners_[slot] = std::exchange(first_free_, kFree + slot + 1);
    --count_;
  }
  void SetEnabled(EntityIndex entity, bool enabled) {
    entries_[entity] = (entries_[entity] & ~1U) | (enabled ? 1U : 0U);
  }

  /// Frees most of the room that has gone unused since the last call. Returns whether cells moved.
  bool Trim();

 private:
  static constexpr std::uint32_t kPageCells = 64;
  static constexpr std::uint32_t kFree = 1U << 31U;

  std::uint32_t EntryOf(EntityIndex entity) const {
    return entity < entries_.size() ? entries_[entity] : 0;
  }
  void* Cell(std::uint32_t slot) const {
    return pages_[slot / kPageCells].get() + slot % kPageCells * cell_size_;
  }
  bool HasRoomFor(EntityIndex entity) const {
    return entity < entries_.size() && first_free_ != kFree;
  }
  void* InsertInRoom(EntityIndex entity) {
    const std::uint32_t slot = first_free_ - kFree - 1;
    first_free_ = std::exchange(owners_[slot], entity);
    entries_[entity] = (slot + 1) * 2 + 1;
    peak_ = std::max(peak_, ++count_);
    return Cell(slot);
  }
  void MakeRoomFor(EntityIndex entity);

  const ComponentType& type_;
  std::size_t cell_size_;
  /// For each entity: 0, or its slot plus one, times two, plus one when enabled.
  std::vector<std::uint32_t> entries_;
  std::vector<Buffer> pages_;
  /// For each slot: its entity; or `kFree`, plus one more than the next free slot if there is one.
  std::vector<std::uint32_t> owners_;
  std::uint32_t first_free_ = kFree;
  std::size_t count_ = 0;
  std::size_t peak_ = 0;
};

}  // namespace warren::detail
