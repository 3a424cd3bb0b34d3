#pragma once

#include <string>
#include <vector>

#include "base_templates.module.h"
#include "core/determinism/population.h"
#include "ecology.module.h"
#include "warren/introspection.h"
#include "warren/recording.h"
#include "warren/scene.h"

namespace kit {

struct Habitat {
  explicit Habitat(std::size_t founders = 0, Executor* executor = nullptr)
      : world({.modules = {modules::base_templates(), modules::ecology(), modules::scene()},
               .on_diagnostic = [this](const Diagnostic& fault) { codes.push_back(fault.code); },
               .executor = executor,
               .min_parallel_seconds = 0}) {
    AddCreatureTemplate(world);
    if (founders != 0) Populate(world, founders);
  }

  void Run(int frames) {
    for (int frame = 0; frame < frames; ++frame) world.Update(1.0F / 60);
  }

  std::vector<std::string> codes;
  World world;
};

}  // namespace kit
