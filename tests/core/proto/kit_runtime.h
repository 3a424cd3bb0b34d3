#pragma once

#include <memory>

#include "kit.warren.h"

/// Move-only, so that any copy or lost move in the storage shows.
template <>
struct warren::RuntimeData<kit::Components::Probe> {
  std::unique_ptr<int> loaded_id;
  /// For a test of what a destructor may do.
  std::shared_ptr<void> resource;
};

template <>
struct warren::RuntimeData<kit::Components::Buff> {
  int mark = 0;
};
