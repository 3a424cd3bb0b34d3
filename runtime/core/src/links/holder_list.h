#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "store/buffer.h"
#include "warren/detail/world_index.h"

namespace warren::detail {

/// An entity that holds a reference; for a `multi` link, one of its instances.
struct Holder {
  // A load can give a new entity the serial of one that has yet to be taken out of a list.
  friend bool operator<(Holder a, Holder b) {
    if (a.serial != b.serial) return a.serial < b.serial;
    return a.entity != b.entity ? a.entity < b.entity : a.instance < b.instance;
  }

  std::uint64_t serial;
  EntityIndex entity;
  std::uint32_t instance = 0;
};

/// The holders of references to one target, oldest first. A long list is kept in blocks, so that a
/// change to it costs about as much as one to a short list.
class HolderList {
 public:
  bool Empty() const { return first_.empty() && !rest_; }
  void Insert(Holder holder);
  /// It need not be there.
  void Erase(Holder holder);

  void PrefetchFirst() const {
    constexpr std::size_t kPerLine = kCacheLine / sizeof(Holder);
    for (std::size_t i = 0; i < std::min(first_.size(), 4 * kPerLine); i += kPerLine)
      Prefetch(&first_[i]);
  }

  /// Calls `visit(span<const Holder>)` for each block, for as long as that returns true.
  template <class Visit>
  void ForEachBlock(const Visit& visit) const {
    if (!visit(std::span(first_)) || !rest_) return;
    for (const auto& [least, block] : *rest_) {
      if (!visit(std::span(block))) return;
    }
  }
  /// The same with `visit(Holder)`, for each holder.
  template <class Visit>
  void ForEach(const Visit& visit) const {
    ForEachBlock([&](std::span<const Holder> block) {
      return std::all_of(block.begin(), block.end(), visit);
    });
  }

 private:
  using Block = std::vector<Holder>;

  Block& BlockFor(Holder holder);

  Block first_;
  /// By the least holder that each may have. None is empty.
  std::unique_ptr<std::map<Holder, Block>> rest_;
};

}  // namespace warren::detail
