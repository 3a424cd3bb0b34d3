#include "warren/detail/system_swap.h"
#include "warren/module.h"
#include "world/world_state.h"

namespace warren::detail {

std::span<const ModuleInfo* const> ModulesOf(const World& world) {
  return WorldState::Of(world).modules;
}

Status SwapSystems(World& world, const ModuleInfo& module, const SystemList& systems) {
  WorldState& state = WorldState::Of(world);
  state.scheduler.Replan();
  state.dispatcher.ForgetRoutes();
  state.outbox.matcher = nullptr;
  return state.systems.Swap(state, module, systems);
}

}  // namespace warren::detail
