#pragma once

#include <cstdint>

namespace warren {

/// A `bytes` field of at most `N` bytes, of which the first `size` count.
template <std::uint32_t N>
struct Bytes {
  std::uint32_t size = 0;
  std::uint8_t bytes[N] = {};
};

}  // namespace warren
