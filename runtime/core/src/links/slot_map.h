#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "store/buffer.h"
#include "warren/detail/world_index.h"

namespace warren::detail {

/// A value for some entity slots. It takes memory only around those that have one.
template <class T>
class SlotMap {
 public:
  bool Empty() const { return page_count_ == 0; }

  T* Find(EntityIndex slot) const {
    Page* page = slot / kPageSize < pages_.size() ? pages_[slot / kPageSize].get() : nullptr;
    return page != nullptr && (page->used & Bit(slot)) != 0 ? &page->values[slot % kPageSize]
                                                            : nullptr;
  }
  void PrefetchSlot(EntityIndex slot) const {
    if (slot / kPageSize < pages_.size() && pages_[slot / kPageSize])
      Prefetch(&pages_[slot / kPageSize]->values[slot % kPageSize]);
  }
  /// Makes it if need be.
  T& At(EntityIndex slot) {
    if (slot / kPageSize >= pages_.size()) pages_.resize(slot / kPageSize + 1);
    std::unique_ptr<Page>& page = pages_[slot / kPageSize];
    if (!page) {
      page = std::make_unique<Page>();
      ++page_count_;
    }
    page->used |= Bit(slot);
    return page->values[slot % kPageSize];
  }
  /// It must be there.
  void Erase(EntityIndex slot) {
    std::unique_ptr<Page>& page = pages_[slot / kPageSize];
    page->values[slot % kPageSize] = {};
    page->used &= ~Bit(slot);
    if (page->used != 0) return;
    page.reset();
    --page_count_;
  }

 private:
  static constexpr std::size_t kPageSize = 64;
  struct Page {
    std::uint64_t used = 0;
    std::array<T, kPageSize> values = {};
  };

  static std::uint64_t Bit(EntityIndex slot) { return std::uint64_t{1} << (slot % kPageSize); }

  std::vector<std::unique_ptr<Page>> pages_;
  std::size_t page_count_ = 0;
};

}  // namespace warren::detail
