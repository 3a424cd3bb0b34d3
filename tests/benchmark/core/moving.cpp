// Prints what the scene module's frame costs as more of a level moves.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>

#include "warren/scene.h"
#include "warren/warren.h"

namespace {

using warren::Entity;
using warren::TransformComponent;

constexpr std::size_t kEntities = 100'000;

/// Actors are random trees of that size, and a random share of them moves in each frame.
void TimeLevel(std::size_t actor_size) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): runs must be alike.
  warren::World world({.modules = {warren::modules::scene()}});
  std::vector<Entity> actors;
  while (actors.size() * actor_size < kEntities) {
    std::vector<Entity> parts;
    while (parts.size() < actor_size) {
      const Entity parent = parts.empty() ? world.Root() : parts[random() % parts.size()];
      world.Add<TransformComponent>(parts.emplace_back(world.Create(parent)));
      world.Add<warren::MatrixComponent>(parts.back());
    }
    actors.push_back(parts.front());
  }
  std::printf("%10zu", actor_size);
  for (const unsigned percent : {0U, 1U, 10U, 50U, 95U, 100U}) {
    std::vector<double> rounds(101);
    for (double& round : rounds) {
      for (const Entity actor : actors) {
        if (random() % 100 < percent) world.Modify<TransformComponent>(actor)->position.x += 1;
      }
      const auto start = std::chrono::steady_clock::now();
      world.Update(1);
      round = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                  .count();
    }
    std::sort(rounds.begin(), rounds.end());
    std::printf("%8.1f", rounds[rounds.size() / 2]);
  }
  std::puts("");
}

}  // namespace

int main() {
  std::puts("actor size      0%      1%     10%     50%     95%    100%   (us)");
  for (const std::size_t actor_size : {1, 50}) TimeLevel(actor_size);
}
