#include "warren/detail/system_swap.h"
#include "warren/module.h"
#include "world/world_state.h"

namespace warren::detail {

std::span<const ModuleInfo* const> ModulesOf(const World& world) {
  return WorldState::Of(world).modules;
}

bool IsBetweenFrames(const World& world) {
  const WorldState& state = WorldState::Of(world);
  return !state.updating && state.activity == Activity::kFree;
}

Status SwapSystems(World& world, const ModuleInfo& module, const SystemList& systems) {
  WorldState& state = WorldState::Of(world);
  state.scheduler.Replan();
  state.dispatcher.ForgetRoutes();
  state.outbox.matcher = nullptr;
  return state.systems.Swap(state, module, systems);
}

}  // namespace warren::detail
