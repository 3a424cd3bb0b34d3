#include "store/stamps.h"

#include <algorithm>

namespace warren::detail {

void Stamps::Resize(std::size_t cells) {
  const bool shrinks = cells < cells_.size();
  cells_.resize(cells);
  blocks_.resize((cells + kBlock - 1) / kBlock);
  if (shrinks) cells_.shrink_to_fit();
}

void Stamps::Set(std::size_t cell, Tick tick) {
  Block& block = blocks_[cell / kBlock];
  if (block.all > tick) {
    const std::size_t first = cell / kBlock * kBlock;
    for (std::size_t i = first; i < std::min(first + kBlock, cells_.size()); ++i) {
      cells_[i] = std::max(cells_[i], block.all);
    }
    block.all = 0;
  }
  cells_[cell] = tick;
  block.any = std::max(block.any, tick);
  last_ = std::max(last_, tick);
}

void Stamps::Stamp(std::size_t begin, std::size_t end, std::size_t size, Tick now) {
  last_ = now;
  while (begin < end) {
    Block& block = blocks_[begin / kBlock];
    const std::size_t block_end = std::min(size, (begin / kBlock + 1) * kBlock);
    const std::size_t stop = std::min(end, block_end);
    block.any = now;
    if (begin % kBlock == 0 && stop == block_end) {
      block.all = now;
    } else {
      std::fill(cells_.data() + begin, cells_.data() + stop, now);
    }
    begin = stop;
  }
}

void Stamps::ForEachRun(std::size_t size, Tick since,
                        FunctionRef<void(std::size_t, std::size_t)> visit) const {
  std::size_t begin = 0;
  std::size_t end = 0;
  const auto extend = [&](std::size_t from, std::size_t to) {
    if (from != end) {
      if (begin != end) visit(begin, end);
      begin = from;
    }
    end = to;
  };
  for (std::size_t first = 0; first < size; first += kBlock) {
    const Block& block = blocks_[first / kBlock];
    if (block.any <= since) continue;
    const std::size_t stop = std::min(size, first + kBlock);
    if (block.all > since) {
      extend(first, stop);
      continue;
    }
    for (std::size_t cell = first; cell < stop; ++cell) {
      if (cells_[cell] > since) extend(cell, cell + 1);
    }
  }
  if (begin != end) visit(begin, end);
}

}  // namespace warren::detail
