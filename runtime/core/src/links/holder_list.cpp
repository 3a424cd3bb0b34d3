#include "links/holder_list.h"

#include <algorithm>
#include <iterator>

namespace warren::detail {
namespace {

constexpr std::size_t kBlockSize = 64;

/// How many come before the holder. Counting them all is quicker than a search, whose branches the
/// processor cannot guess.
std::ptrdiff_t PlaceOf(const std::vector<Holder>& block, Holder holder) {
  std::size_t place = 0;
  for (const Holder& other : block) place += other.serial < holder.serial ? 1 : 0;
  while (place < block.size() && block[place] < holder) ++place;
  return static_cast<std::ptrdiff_t>(place);
}

}  // namespace

HolderList::Block& HolderList::BlockFor(Holder holder) {
  if (!rest_ || holder < rest_->begin()->first) return first_;
  return std::prev(rest_->upper_bound(holder))->second;
}

void HolderList::Insert(Holder holder) {
  Block* block = &BlockFor(holder);
  if (block->size() == kBlockSize) {
    // New entities come last, and leave full blocks behind them.
    const auto cut = block->back() < holder ? block->end() : block->begin() + kBlockSize / 2;
    if (!rest_) rest_ = std::make_unique<std::map<Holder, Block>>();
    rest_->emplace(cut != block->end() ? *cut : holder, Block(cut, block->end()));
    block->erase(cut, block->end());
    block = &BlockFor(holder);
  }
  block->insert(block->begin() + PlaceOf(*block, holder), holder);
}

void HolderList::Erase(Holder holder) {
  Block& block = BlockFor(holder);
  const auto place = block.begin() + PlaceOf(block, holder);
  if (place == block.end() || holder < *place) return;
  block.erase(place);
  if (block.empty() && &block != &first_) {
    rest_->erase(std::prev(rest_->upper_bound(holder)));
    if (rest_->empty()) rest_.reset();
  } else if (block.capacity() > 8 * block.size() + 8) {
    block.shrink_to_fit();
  }
}

}  // namespace warren::detail
