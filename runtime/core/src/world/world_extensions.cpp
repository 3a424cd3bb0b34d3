// The calls of <warren/extension.h>.

#include "systems/signal_sender.h"
#include "world/world_state.h"

namespace warren::detail {

Extension* FindExtension(const World& world, TypeId key) {
  return WorldState::Of(world).extensions.Find(key);
}

Extension& AddExtension(World& world, const ExtensionEntry& entry) {
  return WorldState::Of(world).extensions.FindOrMake(entry);
}

Status RaiseSignal(World& world, TypeId signal, Entity receiver, Entity other, const void* value) {
  WorldState& state = WorldState::Of(world);
  for (const Entity entity : {receiver, other ? other : receiver}) {
    if (!state.context.CanChange(entity)) return state.context.Refuse("RaiseSignal", entity);
  }
  SignalSender(state.calls).Send(signal, receiver, other, value);
  RethrowToHost(state.context);
  return {};
}

}  // namespace warren::detail
