#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "scenario/arithmetic.h"
#include "scenario/digest.h"

// The entities of the workloads that have no hierarchy.
namespace bench {

enum class Crowd : std::uint8_t {
  /// `Position` and `Velocity` only.
  kMovers,
  /// Eight sets of components, in random order. Half of the entities have `Health`.
  kMixed,
  /// As `kMovers`, with the components of `FurnishTraits` too.
  kScattered,
};

using Traits =
    std::tuple<Trait0, Trait1, Trait2, Trait3, Trait4, Trait5, Trait6, Trait7, Trait8, Trait9>;

inline constexpr std::size_t kSets = 8;

/// The size of the small world. Its systems take turns to `Move`, `Count` and `Wound`, which give
/// the same result in any order.
inline constexpr std::size_t kSmallCrowd = 100;
inline constexpr int kSmallSystems = 50;

/// Which set of components the entity has, traits aside.
inline std::size_t SetOf(Crowd crowd, std::size_t entity) {
  return crowd == Crowd::kMixed ? Mix(entity) % kSets : 1;
}

/// Calls `add` with each component of the entity, traits aside.
void Furnish(Crowd crowd, std::size_t entity, const auto& add) {
  const std::size_t set = SetOf(crowd, entity);
  const auto random = [&](unsigned field, unsigned limit) {
    return static_cast<std::uint32_t>(Mix(entity * 16 + field) % limit);
  };
  const auto whole = [&](auto... draw) { return static_cast<std::int32_t>(random(draw...)); };
  const auto real = [&](auto... draw) { return static_cast<float>(random(draw...)); };
  add(Position{{real(1, 400), real(2, 300), 0}});
  if ((set & 1U) != 0) add(Velocity{{real(3, 8), real(4, 8), 1}});
  if (crowd != Crowd::kMixed) return;
  add(Sprite{'.'});
  add(Pixel{});
  if ((set & 2U) != 0) add(Counter{random(5, 4), random(6, 1U << 30U) + 1});
  if ((set & 4U) != 0) {
    add(Health{whole(7, 100), 0});
    add(Damage{whole(8, 16), whole(9, 8)});
  }
}

/// Calls `add` with a random choice of ten components.
void FurnishTraits(std::size_t entity, const auto& add) {
  std::uint64_t bits = Mix(entity);
  const auto maybe = [&](const auto& trait) {
    if (bits % 2 != 0) add(trait);
    bits /= 2;
  };
  std::apply([&](const auto&... traits) { (maybe(traits), ...); }, Traits());
}

/// As many handles again, picked at random with repeats.
template <class Handle>
std::vector<Handle> PickAtRandom(const std::vector<Handle>& handles) {
  std::vector<Handle> picks(handles.size());
  for (std::size_t i = 0; i < picks.size(); ++i) picks[i] = handles[Mix(~i) % handles.size()];
  return picks;
}

inline Hit HitNumber(std::size_t i) { return {static_cast<std::int32_t>(i % 8)}; }
inline Burning BurningNumber(std::size_t i) { return {static_cast<std::uint32_t>(i)}; }
/// What W9 sums. It is an integer, so that the additions do not wait for each other.
inline std::uint64_t Reading(const Position& position) {
  return static_cast<std::int32_t>(position.value.x);
}

/// `get(handle, std::type_identity<T>())` returns the entity's component, or null.
template <class Handle>
std::uint64_t FlatChecksum(const std::vector<Handle>& handles, const auto& get) {
  Digest digest;
  for (const Handle& handle : handles) {
    digest.AddEntity<Position, Velocity, Counter, Health, Sprite, Pixel, Burning>(
        [&](auto type) { return get(handle, type); });
  }
  return digest.Value();
}

}  // namespace bench
