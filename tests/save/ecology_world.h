#pragma once

#include "core/determinism/population.h"
#include "ecology.module.h"
#include "warren/scene.h"

namespace kit {

struct EcologyWorld : World {
  EcologyWorld() : World({.modules = {modules::ecology(), modules::scene()}}) {
    AddCreatureTemplate(*this);
    // It acts on whatever `Changed` reports, which after a load is everything.
    SetSystemEnabled("Wander", false);
  }

  void Run(int frames) {
    for (int frame = 0; frame < frames; ++frame) Update(1.0F / 60);
  }
};

}  // namespace kit
