#pragma once

#include <memory>

#include "warren/extension.h"
#include "warren/lua.h"

namespace warren::lua {

/// Scripts write components of any type, which no `Outputs` could list, so they need the world
/// itself. They write from a serial system, and never change its structure.
struct WorldAccess : Extension {
  explicit WorldAccess(World& owner) : world(owner) {}
  WARREN_DECLARE_EXTENSION

  World& world;
  /// They outlast the host, which goes when a checkpoint from before its time is restored.
  std::shared_ptr<ScriptOptions> options = std::make_shared<ScriptOptions>();
};

}  // namespace warren::lua
