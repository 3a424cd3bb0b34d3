#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "warren/detail/world_index.h"

namespace warren::detail {

/// An entity that holds a reference.
struct Holder {
  // A load can give a new entity the serial of one that has yet to be taken out of a list.
  friend bool operator<(Holder a, Holder b) {
    return a.serial != b.serial ? a.serial < b.serial : a.entity < b.entity;
  }

  std::uint64_t serial;
  EntityIndex entity;
};

/// The holders of references to one target, oldest first. A long list is kept in blocks, so that a
/// change to it costs about as much as one to a short list.
class HolderList {
 public:
  bool Empty() const { return first_.empty() && !rest_; }
  void Insert(Holder holder);
  /// It need not be there.
  void Erase(Holder holder);

  /// Calls `visit(EntityIndex)` for as long as that returns true.
  template <class Visit>
  void ForEach(const Visit& visit) const {
    const auto goes_past = [&](const Block& block) {
      for (const Holder& holder : block) {  // NOLINT(readability-use-anyofallof): it has effects.
        if (!visit(holder.entity)) return false;
      }
      return true;
    };
    if (!goes_past(first_) || !rest_) return;
    for (const auto& [least, block] : *rest_) {
      if (!goes_past(block)) return;
    }
  }

 private:
  using Block = std::vector<Holder>;

  Block& BlockFor(Holder holder);

  Block first_;
  /// By the least holder that each may have. None is empty.
  std::unique_ptr<std::map<Holder, Block>> rest_;
};

}  // namespace warren::detail
