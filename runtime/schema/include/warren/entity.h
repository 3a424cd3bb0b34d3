#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>  // The lightest header that declares std::hash.

namespace warren {

class Entity;

namespace detail {
/// As `Entity::Bits`, but it keeps the name that a null handle awaits. See <detail/awaited.h>.
constexpr std::uint64_t RawBits(Entity entity);
}  // namespace detail

/// A generational handle to an entity of one world. The default value is null.
/// Null and stale handles are safe everywhere: reads give nothing and writes give a diagnostic.
class Entity {
 public:
  constexpr Entity() = default;

  /// Whether the handle is non-null. `World::Exists` says whether the entity is still alive.
  constexpr explicit operator bool() const { return static_cast<std::int64_t>(bits_) > 0; }

  /// The handle as a number, for passing through other libraries. Zero is null; every other value
  /// is unspecified, and means nothing to another world or another run.
  constexpr std::uint64_t Bits() const { return *this ? bits_ : 0; }
  static constexpr Entity FromBits(std::uint64_t bits) {
    Entity entity;
    entity.bits_ = bits;
    return entity;
  }

  friend constexpr bool operator==(Entity a, Entity b) { return a.bits_ == b.bits_ || (!a && !b); }

 private:
  friend constexpr std::uint64_t detail::RawBits(Entity entity);

  std::uint64_t bits_ = 0;
};

constexpr std::uint64_t detail::RawBits(Entity entity) { return entity.bits_; }

}  // namespace warren

template <>
struct std::hash<warren::Entity> {
  std::size_t operator()(warren::Entity entity) const noexcept {
    return static_cast<std::size_t>(entity.Bits());
  }
};
