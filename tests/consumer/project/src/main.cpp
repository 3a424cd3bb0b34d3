// Prints where the named template is after one second: its start, plus watts times gear. That takes
// the schemas, the templates, the hook, the project's system and the scene module's.

#include <warren/warren.h>

#include <cstdio>

#include "robots.module.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  warren::World world({.modules = {warren::modules::robots()}});
  const warren::Entity robot = *world.SpawnEntityFromTemplate(argv[1], world.Root());
  world.Update(1);
  std::printf("%g\n", world.Get<warren::MatrixComponent>(robot)->matrix.Position().x);
}
