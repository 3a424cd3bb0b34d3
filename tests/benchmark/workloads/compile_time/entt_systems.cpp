// Ten systems, to time the compiler. warren_systems.cpp has the same ten.

#include <entt/entity/registry.hpp>

#include "scenario/arithmetic.h"

namespace bench::timed {

void MoveAll(entt::registry& registry, float dt) {
  registry.view<Position, const Velocity>().each(
      [dt](Position& position, const Velocity& velocity) { Move(position, velocity, dt); });
}

void CountAll(entt::registry& registry) {
  registry.view<Counter>().each([](Counter& counter) { Count(counter); });
}

void SteerAll(entt::registry& registry) {
  registry.view<Velocity, const Position, const Counter>().each(
      [](Velocity& velocity, const Position& position, const Counter& counter) {
        Steer(velocity, position, counter);
      });
}

void ReviveAll(entt::registry& registry) {
  registry.view<Health>().each([](Health& health) { Revive(health); });
}

void WoundAll(entt::registry& registry) {
  registry.view<Health, const Damage>().each(
      [](Health& health, const Damage& damage) { Wound(health, damage); });
}

void DressAll(entt::registry& registry) {
  registry.view<Sprite, const Health>().each(
      [](Sprite& sprite, const Health& health) { Dress(sprite, health); });
}

void DrawAll(entt::registry& registry) {
  registry.view<Pixel, const Position, const Sprite>().each(
      [](Pixel& pixel, const Position& position, const Sprite& sprite) {
        Draw(pixel, position, sprite);
      });
}

void PlaceAll(entt::registry& registry) {
  registry.view<Pose, const Local>().each(
      [](Pose& pose, const Local& local) { Place(pose, local, kOrigin); });
}

void PaintAll(entt::registry& registry) {
  registry.view<Tint, const Team>().each([](Tint& tint, const Team& team) { Paint(tint, team); });
}

void BlowAll(entt::registry& registry) {
  registry.view<Local, const Wind>().each(
      [](Local& local, const Wind& wind) { Blow(local, wind); });
}

}  // namespace bench::timed
