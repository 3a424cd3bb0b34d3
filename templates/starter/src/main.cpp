#include <warren/warren.h>

#include <cstdio>

#include "components.warren.h"
#include "gameplay.module.h"

// Plays the template that is named on the command line, or Level.
int main(int argc, char** argv) {
  warren::World world({.modules = {warren::modules::gameplay()}});
  const warren::Result<warren::Entity> level =
      world.SpawnEntityFromTemplate(argc > 1 ? argv[1] : "Level", world.Root());
  if (!level) {
    world.Report(level);
    return 1;
  }

  for (int frame = 0; frame < 180; ++frame) world.Update(1.0F / 60);

  for (const warren::Entity child : world.Children(*level)) {
    const auto* id = world.Get<warren::Identifier>(child);
    const auto* placed = world.Get<warren::MatrixComponent>(child);
    if (id != nullptr && placed != nullptr) {
      std::printf("%s is %.1f m up\n", id->name, placed->matrix.Position().y);
    }
  }
  if (const auto* score = world.Get<game::Components::Score>(*level)) {
    std::printf("Bounces: %u\n", score->bounces);
  }
}
