#pragma once

#include "warren/module.h"
#include "warren/result.h"

// What `warren::reload` needs of a world.
namespace warren::detail {

/// Makes `systems`, which must last as long as the world, those of one of its modules. Call it only
/// between frames. Fails, changing nothing, when they clash or cannot be ordered.
Status SwapSystems(World& world, const ModuleInfo& module, const SystemList& systems);

}  // namespace warren::detail
