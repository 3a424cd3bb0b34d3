#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace warren::detail {

inline constexpr std::size_t kCacheLine = 64;

inline std::byte* AllocateAligned(std::size_t size, std::size_t alignment) {
  return static_cast<std::byte*>(::operator new (size, std::align_val_t{alignment}));
}

struct AlignedDelete {
  void operator()(std::byte* memory) const {
    ::operator delete (memory, std::align_val_t{alignment});
  }
  std::size_t alignment = kCacheLine;
};

/// Uninitialised bytes that start on a cache line.
using Buffer = std::unique_ptr<std::byte, AlignedDelete>;

inline Buffer MakeBuffer(std::size_t size, std::size_t alignment = kCacheLine) {
  alignment = std::max(alignment, kCacheLine);
  return {AllocateAligned(size, alignment), AlignedDelete{alignment}};
}

/// The next capacity of an array with one element per entity. Large arrays grow by a quarter, which
/// bounds the memory that an entity costs.
inline std::size_t GrownCapacity(std::size_t capacity, std::size_t needed) {
  return std::max(needed, capacity < 512 ? capacity * 2 : capacity + capacity / 4);
}

/// The same for an array that may be filled in one *burst*, between two frames. Growing by quarters
/// would then copy it five times over, so it doubles, and is cut back when the burst ends.
class Growth {
 public:
  std::size_t Next(std::size_t capacity, std::size_t needed) {
    return ++count_ > kCalm ? std::max(needed, 2 * capacity) : GrownCapacity(capacity, needed);
  }
  /// Ends a burst, and gives the capacity to keep.
  std::size_t Settle(std::size_t capacity, std::size_t used) {
    const bool doubled = std::exchange(count_, 0) > kCalm;
    return doubled && capacity > GrownCapacity(used, 0) && used != 0 ? used + used / 8 : capacity;
  }

 private:
  static constexpr std::size_t kCalm = 2;
  std::size_t count_ = 0;
};

inline void Prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
  // Or g++ takes a loop that only fetches to do nothing, and drops it.
  asm volatile("");
#endif
}

}  // namespace warren::detail
