#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

namespace warren::physics {

/// Tells whether values have changed, also across a save.
class Digest {
 public:
  /// Each is a number, or a struct of four-byte numbers.
  template <class... T>
  Digest& Add(const T&... values) {
    (AddOne(values), ...);
    return *this;
  }
  template <class T>
  Digest& AddAll(std::span<const T> values) {
    for (const T& value : values) AddOne(value);
    return Add(std::uint64_t{values.size()});
  }
  std::uint64_t Value() const { return value_; }

 private:
  template <class T>
  void AddOne(const T& value) {
    if constexpr (sizeof(T) < sizeof(std::uint32_t)) {
      Mix(static_cast<std::uint32_t>(value));
    } else {
      std::uint32_t words[sizeof value / 4];
      static_assert(std::is_trivially_copyable_v<T> && sizeof words == sizeof(T));
      std::memcpy(words, &value, sizeof words);
      for (const std::uint32_t word : words) Mix(word);
    }
  }
  void Mix(std::uint32_t word) {
    value_ = (value_ ^ word) * 0x9E3779B97F4A7C15U;
    value_ ^= value_ >> 29U;
  }

  std::uint64_t value_ = 1;
};

}  // namespace warren::physics
