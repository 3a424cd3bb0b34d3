#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "warren/diagnostic.h"
#include "warren/executor.h"
#include "warren/module.h"
#include "warren/template.h"

namespace warren {

struct WorldLimits {
  /// How many rounds of commands and events one sync point may take.
  std::size_t max_cascade_generations = 1024;
  /// How many bytes of commands and events the handlers and hooks of one sync point may queue.
  std::size_t max_cascade_bytes = std::size_t{256} << 20U;
  std::size_t max_template_entities = kDefaultMaxTemplateEntities;
};

struct WorldOptions {
  /// The world has the types, systems and templates of these modules and of their dependencies.
  std::vector<Module> modules = {};
  /// Hears faults at start-up and inside `Update`, one at a time but on any of the executor's
  /// threads. It must not throw. Without it, they are printed to standard error.
  std::function<void(const Diagnostic&)> on_diagnostic = {};
  /// Borrowed. Without it, everything runs on the calling thread.
  Executor* executor = nullptr;
  /// Work that is measured to take less than this stays on the calling thread.
  double min_parallel_seconds = 20e-6;
  WorldLimits limits = {};
  /// What the entities' `Random` streams start from. A load or a restore brings its own.
  std::uint64_t seed = 0;
};

}  // namespace warren
