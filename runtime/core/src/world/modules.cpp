#include "warren/module.h"
#include "world/world_state.h"

namespace warren::detail {

std::span<const ModuleInfo* const> ModulesOf(const World& world) {
  return WorldState::Of(world).modules;
}

}  // namespace warren::detail
