#include "storage/sparse_set.h"

namespace warren::detail {

void SparseSet::GrowEntries(EntityIndex entity) {
  const std::size_t size = GrownCapacity(entries_.size(), std::size_t{entity} + 1);
  entries_.reserve(size);
  entries_.resize(size);
}

void SparseSet::AddPage() {
  pages_.push_back(MakeBuffer(kPageCells * type_.CellSize(), type_.CellAlignment()));
  const auto first = static_cast<std::uint32_t>(owners_.size());
  owners_.resize(first + kPageCells);
  written_.resize(first + kPageCells);
  for (std::uint32_t slot = first + kPageCells; slot > first; --slot) free_.push_back(slot - 1);
}

}  // namespace warren::detail
