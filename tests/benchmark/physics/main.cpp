// Prints the CPU time of an update that takes one step. Each figure is the median of its frames.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "warren/physics.h"
#include "warren/warren.h"

namespace {

/// A grid of boxes that stand on a floor, or static ones without `body`. Any fault ends the
/// program.
double Microseconds(int boxes, const warren::RigidBody* body) {
  constexpr float kFrame = 1.0F / 60;
  warren::World world({.modules = {warren::modules::physics()},
                       .on_diagnostic = [](const warren::Diagnostic& fault) {
                         std::puts(fault.ToString().c_str());
                         std::exit(1);
                       }});
  world.Add(world.Create(world.Root()), warren::BoxCollider{{300, 1, 300}, {0, -1, 0}});
  for (int i = 0; i < boxes; ++i) {
    const warren::Entity box = world.Create(world.Root());
    const std::div_t cell = std::div(i, 100);
    world.Add(box, warren::TransformComponent{{static_cast<float>(2 * cell.quot), 0.5F,
                                               static_cast<float>(2 * cell.rem)}});
    world.Add<warren::BoxCollider>(box);
    if (body != nullptr) world.Add(box, *body);
  }
  // Long enough for them to fall asleep.
  for (int frame = 0; frame < 150; ++frame) world.Update(kFrame);
  std::array<double, 51> frames = {};
  for (double& frame : frames) {
    const std::clock_t start = std::clock();
    world.Update(kFrame);
    frame = static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC;
  }
  std::sort(frames.begin(), frames.end());
  return frames[frames.size() / 2];
}

}  // namespace

int main() {
  const warren::RigidBody asleep = {};
  const warren::RigidBody awake = {.bDisableSleep = true};
  std::puts(" boxes    static    asleep     awake");
  for (const int boxes : {100, 1'000, 10'000}) {
    std::printf("%6d %6.0f us %6.0f us %6.0f us\n", boxes, Microseconds(boxes, nullptr),
                Microseconds(boxes, &asleep), Microseconds(boxes, &awake));
  }
}
