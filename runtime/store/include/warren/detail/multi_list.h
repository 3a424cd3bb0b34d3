#pragma once

#include <cstddef>
#include <cstdint>

#include "warren/detail/stored.h"

namespace warren::detail {

/// The expiry of what has been erased or ignored.
inline constexpr double kRetired = -1;

struct InstanceState {
  /// The world time at which the instance is removed.
  double expiry;
  bool ignored;
};

/// What a table stores for a `multi` component. It is never empty, and ignored instances come last.
struct MultiList {
  std::byte* data = nullptr;
  InstanceState* states = nullptr;
  std::uint32_t visible = 0;
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
};

/// How many bytes one entity's `T` takes in its column.
template <class T>
constexpr std::size_t CellSize() {
  return HasTrait<T>(kMultiTrait) ? sizeof(MultiList) : StoredSize<T>();
}

/// The component in a cell; the first one, when it is `multi`.
template <class T>
T* ValueInCell(void* cell) {
  if constexpr (HasTrait<T>(kMultiTrait)) {
    return reinterpret_cast<T*>(static_cast<MultiList*>(cell)->data);
  } else {
    return static_cast<T*>(cell);
  }
}

}  // namespace warren::detail
