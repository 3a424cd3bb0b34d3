#include "storage/sparse_set.h"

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
  written_.resize(first + kPageCells);
  for (std::uint32_t slot = first + kPageCells; slot > first; --slot) {
    owners_[slot - 1] = std::exchange(first_free_, kFree + slot);
  }
}

}  // namespace warren::detail
