#include "store/sparse_set.h"

namespace warren::detail {

void SparseSet::MakeRoomFor(EntityIndex entity) {
  if (entity >= entries_.size()) {
    const std::size_t size = GrownCapacity(entries_.size(), std::size_t{entity} + 1);
    entries_.reserve(size);
    entries_.resize(size);
  }
  if (first_free_ != kFree) return;
  pages_.push_back(MakeBuffer(kPageCells * cell_size_, type_.CellAlignment()));
  const auto first = static_cast<std::uint32_t>(owners_.size());
  owners_.resize(first + kPageCells);
  for (std::uint32_t slot = first + kPageCells; slot > first; --slot) {
    owners_[slot - 1] = std::exchange(first_free_, kFree + slot);
  }
}

bool SparseSet::Trim() {
  constexpr std::size_t kFewSlots = 1024;
  const std::size_t peak = std::exchange(peak_, count_);
  if (owners_.size() <= kFewSlots || owners_.size() <= 4 * peak) return false;
  SparseSet packed(type_);
  // All the room first, so that running out of memory leaves every cell where it was.
  ForEachOwner([&](EntityIndex entity) { packed.Insert(entity); });
  ForEachOwner([&](EntityIndex entity) {
    type_.RelocateCells(static_cast<std::byte*>(packed.Find(entity)),
                        static_cast<std::byte*>(Find(entity)), 1);
    packed.SetEnabled(entity, FindEnabled(entity) != nullptr);
  });
  entries_ = std::move(packed.entries_);
  pages_ = std::move(packed.pages_);
  owners_ = std::move(packed.owners_);
  first_free_ = packed.first_free_;
  return true;
}

}  // namespace warren::detail
