#pragma once

#include "warren/extension.h"

namespace warren::lua {

/// Scripts write components of any type, which no `Outputs` could list, so they need the world
/// itself. They write from a serial system, and never change its structure.
struct WorldAccess : Extension {
  explicit WorldAccess(World& owner) : world(owner) {}
  WARREN_DECLARE_EXTENSION

  World& world;
};

}  // namespace warren::lua
