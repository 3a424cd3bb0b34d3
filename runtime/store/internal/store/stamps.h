#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "warren/function_ref.h"

namespace warren::detail {

/// A reading of the journal's clock.
using Tick = std::uint64_t;

/// When each cell of an array was last written. Stamping a long run costs one store for each block
/// of it, and finding the stamped cells skips the blocks that have none.
class Stamps {
 public:
  void Resize(std::size_t cells);

  Tick Last() const { return last_; }
  Tick Of(std::size_t cell) const {
    const Tick all = blocks_[cell / kBlock].all;
    return cells_[cell] > all ? cells_[cell] : all;
  }
  /// For a cell that has arrived from elsewhere, with any tick.
  void Set(std::size_t cell, Tick tick);
  /// `now` is the latest tick. Cells from `size` on are not in use.
  void Stamp(std::size_t begin, std::size_t end, std::size_t size, Tick now);
  /// Visits the runs of cells below `size` that were written after `since`.
  void ForEachRun(std::size_t size, Tick since,
                  FunctionRef<void(std::size_t begin, std::size_t end)> visit) const;

 private:
  static constexpr std::size_t kBlock = 256;
  struct Block {
    /// No cell was written later than `any`, or earlier than `all`.
    Tick any = 0;
    Tick all = 0;
  };

  std::vector<Tick> cells_;
  std::vector<Block> blocks_;
  Tick last_ = 0;
};

}  // namespace warren::detail
