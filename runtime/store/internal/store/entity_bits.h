#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "warren/detail/world_index.h"

namespace warren::detail {

/// A set of entity slots. It takes no memory until one is inserted.
class EntityBits {
 public:
  bool Empty() const { return count_ == 0; }
  bool Has(EntityIndex index) const {
    return index / 64 < words_.size() && (words_[index / 64] & Bit(index)) != 0;
  }

  /// Both return whether the set changed.
  bool Insert(EntityIndex index) {
    if (Has(index)) return false;
    if (index / 64 >= words_.size()) words_.resize(index / 64 + 1);
    words_[index / 64] |= Bit(index);
    ++count_;
    return true;
  }
  bool Erase(EntityIndex index) {
    if (!Has(index)) return false;
    words_[index / 64] &= ~Bit(index);
    --count_;
    return true;
  }

  template <class Visit>
  void ForEach(const Visit& visit) const {
    for (std::size_t word = 0; word < words_.size() && count_ != 0; ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        visit(static_cast<EntityIndex>(word * 64 + static_cast<unsigned>(std::countr_zero(bits))));
      }
    }
  }

  void Clear() {
    if (count_ != 0) std::fill(words_.begin(), words_.end(), 0);
    count_ = 0;
  }

 private:
  static std::uint64_t Bit(EntityIndex index) { return std::uint64_t{1} << (index % 64); }

  std::vector<std::uint64_t> words_;
  std::size_t count_ = 0;
};

}  // namespace warren::detail
