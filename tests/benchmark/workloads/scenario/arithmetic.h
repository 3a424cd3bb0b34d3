#pragma once

#include <cstdint>

#include "bench.warren.h"
#include "warren/components.warren.h"
#include "warren/math.h"

// What the workloads do to one entity. The scenarios' numbers are small multiples of powers of two,
// so no product is rounded, and checksums do not depend on where a compiler fuses a multiply-add.
namespace bench {

/// The scene module's components, which the peers store too.
using Local = warren::TransformComponent;
using Pose = warren::MatrixComponent;

inline constexpr float kDt = 1.0F / 64;

inline void Move(Position& position, const Velocity& velocity, float dt) {
  position.value += velocity.value * dt;
}

inline void Count(Counter& counter) {
  ++counter.ticks;
  counter.noise ^= counter.noise << 13U;
  counter.noise ^= counter.noise >> 17U;
  counter.noise ^= counter.noise << 5U;
}

inline void Steer(Velocity& velocity, const Position& position, const Counter& counter) {
  if (counter.ticks % 4 != 0) return;
  const auto speed = static_cast<float>(counter.noise % 8);
  velocity.value.x = position.value.x > position.value.y ? -speed : speed;
  velocity.value.y = -velocity.value.x;
}

inline void Revive(Health& health) {
  if (health.points > 0) return;
  health.points = 100;
  ++health.deaths;
}

inline void Wound(Health& health, const Damage& damage) {
  if (damage.attack > damage.defence) health.points -= damage.attack - damage.defence;
}

inline void Dress(Sprite& sprite, const Health& health) {
  sprite.glyph = health.points <= 0 ? U'x' : (health.points < 50 ? U'o' : U'@');
}

inline void Draw(Pixel& pixel, const Position& position, const Sprite& sprite) {
  const auto x = static_cast<std::int32_t>(position.value.x);
  const auto y = static_cast<std::int32_t>(position.value.y);
  if (x < 0 || x >= 320 || y < 0 || y >= 240) return;
  pixel = {static_cast<std::uint32_t>(y * 320 + x), sprite.glyph};
}

inline void Take(Health& health, const Hit& hit) { health.points -= hit.amount; }

inline constexpr Pose kOrigin = {};

/// What the scene module does to an entity that has no scale and inherits from its parent.
inline void Place(Pose& pose, const Local& local, const Pose& parent) {
  pose.matrix = warren::Compose({1, 1, 1}, local.rotation, local.position, parent.matrix);
}

inline void Paint(Tint& tint, const Team& team) { tint.value += team.value; }

inline void Blow(Local& local, const Wind& wind) { local.position.x += wind.speed; }

/// Moves a root before a frame, so that a descendant that is skipped, or placed before its parent,
/// spoils the checksum.
inline void Drift(Local& root) { root.position.z += 1; }

}  // namespace bench
