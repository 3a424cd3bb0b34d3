#pragma once

#include <forward_list>
#include <utility>
#include <vector>

#include "warren/detail/found_list.h"

namespace warren::detail {

struct FoundBuffer {
  std::vector<Found> items;
  FoundBuffer* next_free = nullptr;
};

/// The memory of one thread's `FoundList`s, which is kept so that a steady frame allocates nothing.
class FoundBuffers {
 public:
  /// It is empty.
  FoundBuffer& Borrow() {
    return free_ != nullptr ? *std::exchange(free_, free_->next_free) : all_.emplace_front();
  }
  void GiveBack(FoundBuffer& buffer) {
    buffer.items.clear();
    buffer.next_free = std::exchange(free_, &buffer);
  }

 private:
  std::forward_list<FoundBuffer> all_;
  FoundBuffer* free_ = nullptr;
};

}  // namespace warren::detail
