// Loads a save of the ecology, runs 500 frames and prints the hash.

#include <iostream>

#include "save/ecology_world.h"
#include "warren/save.h"

int main(int argc, char** argv) {
  kit::EcologyWorld world;
  const warren::Status loaded = warren::Load(world, argc > 1 ? argv[1] : "");
  std::cerr << loaded.ToString();
  world.Run(500);
  std::cout << world.Hash();
  return loaded ? 0 : 1;
}
