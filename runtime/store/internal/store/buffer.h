#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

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

inline void Prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
#endif
}

}  // namespace warren::detail
