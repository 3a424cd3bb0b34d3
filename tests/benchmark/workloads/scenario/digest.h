#pragma once

#include <cstdint>
#include <type_traits>

#include "scenario/arithmetic.h"

namespace bench {

/// Scrambles a number. It serves as the scenarios' random numbers too.
constexpr std::uint64_t Mix(std::uint64_t x) {
  x = (x + 1) * 0x9E3779B97F4A7C15U;
  x = (x ^ (x >> 31U)) * 0xD6E8FEB86659FD93U;
  return x ^ (x >> 32U);
}

/// A sequence of random numbers that is the same for every contestant.
class Dice {
 public:
  /// From 0 to `limit` - 1.
  std::size_t Roll(std::size_t limit) { return (Mix(++rolls_) >> 32U) * limit >> 32U; }

 private:
  std::uint64_t rolls_ = 0;
};

/// A hash of a sequence of values. Floats count by value, so the two zeros are equal.
class Digest {
 public:
  explicit Digest(std::uint64_t seed = 0) : value_(seed) {}
  std::uint64_t Value() const { return value_; }

  /// Adds those of `Components` that `get(std::type_identity<T>())` points to.
  template <class... Components>
  void AddEntity(const auto& get) {
    (AddIfPresent<Components>(get(std::type_identity<Components>())), ...);
  }

  template <class... Numbers>
  void AddNumbers(Numbers... numbers) {
    ((value_ = Mix(value_ + static_cast<std::int64_t>(static_cast<double>(numbers) * 64))), ...);
  }

 private:
  template <class T>
  void AddIfPresent(const T* component) {
    AddNumbers(component != nullptr);
    if (component != nullptr) Add(*component);
  }

  void Add(std::uint32_t number) { AddNumbers(number); }
  void Add(const warren::Vector3f& v) { AddNumbers(v.x, v.y, v.z); }
  void Add(const Counter& counter) { AddNumbers(counter.ticks, counter.noise); }
  void Add(const Health& health) { AddNumbers(health.points, health.deaths); }
  void Add(const Sprite& sprite) { AddNumbers(sprite.glyph); }
  void Add(const Pixel& pixel) { AddNumbers(pixel.offset, pixel.glyph); }
  void Add(const Burning& burning) { AddNumbers(burning.heat); }
  void Add(const Local& local) {
    Add(local.position);
    AddNumbers(local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w);
  }
  void Add(const Pose& pose) {
    for (const float number : pose.matrix.m) AddNumbers(number);
  }
  template <class T>
  void Add(const T& component) {
    Add(component.value);
  }

  std::uint64_t value_;
};

}  // namespace bench
