// The calls of <warren/extension.h> and <warren/held_exceptions.h>.

#include "systems/signal_sender.h"
#include "warren/held_exceptions.h"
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
  const HostScope host(state.context.Host(), HostCall::Kind::kOpaque);
  if (state.context.IsFree()) state.sync.SettleLinks();
  for (const Entity entity : {receiver, other ? other : receiver}) {
    if (!state.context.CanChange(entity)) return state.context.Refuse("RaiseSignal", entity);
  }
  SignalSender(state.calls).Send(signal, receiver, other, value);
  RethrowToHost(state.context);
  return {};
}

namespace {

Exceptions& HandOver(Thrown& thrown, const World& world) {
  Exceptions& exceptions = WorldState::Of(world).context.exceptions;
  for (std::exception_ptr& each : std::exchange(thrown, {}))
    exceptions.Held().push_back(std::move(each));
  return exceptions;
}

}  // namespace
}  // namespace warren::detail

namespace warren {

void HeldExceptions::Hold(FunctionRef<void()> call) {
  detail::Exceptions& exceptions = detail::WorldState::Of(world_).context.exceptions;
  if (exceptions.Hold(call)) return;
  held_.push_back(std::move(exceptions.Held().back()));
  exceptions.Held().pop_back();
}

void HeldExceptions::Rethrow() { detail::HandOver(held_, world_).Rethrow(); }

void HeldExceptions::ReportAll() { detail::HandOver(held_, world_).ReportAll(); }

}  // namespace warren
