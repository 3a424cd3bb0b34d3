#pragma once

#include <concepts>
#include <cstdint>

#include "warren/detail/binder.h"

namespace warren {

/// An entity's own stream of random numbers: an output, or from `World::RandomOf`. What one entity
/// draws changes nothing for another. Saves and checkpoints keep the streams, and every platform
/// gives the same numbers.
class Random {
 public:
  static constexpr detail::TermSpec kSpec = {.role = detail::Role::kRandom};

  template <detail::Binder B>
  constexpr Random(const B& binder)
      : streams_(binder.template Bind<Random>()), entity_(binder.CurrentEntity()) {}

  /// 64 random bits.
  std::uint64_t Next();
  /// From `low`, up to but without `high`.
  float Uniform(float low = 0, float high = 1);
  /// From `low` to `high`, both included. It is `low` if `high` is less.
  template <std::integral Integer>
  Integer Between(Integer low, Integer high) {
    const std::uint64_t bits = Next();
    if (high < low) return low;
    const auto first = static_cast<std::uint64_t>(low);
    const std::uint64_t count = static_cast<std::uint64_t>(high) - first + 1;
    return static_cast<Integer>(first + (count != 0 ? bits % count : bits));
  }
  bool Chance(double probability);
  /// Starts the stream again. Streams with one seed give the same numbers.
  void Seed(std::uint64_t seed);

 private:
  friend class World;
  Random(void* streams, Entity entity) : streams_(streams), entity_(entity) {}

  void* streams_;
  Entity entity_;
};

}  // namespace warren
