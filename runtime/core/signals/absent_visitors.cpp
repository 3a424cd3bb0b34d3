#include "absent_visitors.h"

#include <utility>

#include "visits.h"

namespace warren::detail {

void AddAbsentVisitors(WorldState& world, const SavedPart& part) {
  const auto* signals = world.context.api.Get<SignalState>(world.context.api.Root());
  if (signals == nullptr) return;
  const auto add = [&](const AbsentVisitor& absent) { part.add_note(absent); };
  for (const Visit& visit : signals->ended) {
    // A whole world has them on its root.
    if (!part.whole && part.has(visit.trigger)) add({visit});
  }
  for (const Entity visitor : signals->visitors) {
    const auto* state = world.context.api.Get<TriggerState>(visitor);
    if (state == nullptr || part.has(visitor)) continue;
    for (const Entity trigger : state->inside) {
      if (part.has(trigger)) add({VisitOf(world, trigger, visitor)});
    }
  }
}

void ExitAbsentVisitor(WorldState& world, const AbsentVisitor& absent) {
  SignalStateOf(world.context.api);
  SignalSender sender(world.calls);
  EndVisit(world, sender, absent.visit);
}

void AdoptVisitors(WorldState& world, std::span<const Entity> loaded) {
  for (const Entity entity : loaded) {
    // The top of a whole world has what was its root's.
    if (world.context.api.Has<SignalState>(entity)) {
      for (Visit& visit : std::exchange(world.context.api.Modify<SignalState>(entity)->ended, {})) {
        ExitAbsentVisitor(world, {std::move(visit)});
      }
    }
    if (!world.context.api.Has<TriggerState>(entity)) continue;
    // The triggers that the save left out.
    TriggerState& state = *world.context.api.Modify<TriggerState>(entity);
    std::erase(state.inside, Entity());
    std::erase_if(state.visits, [](const Visit& visit) { return !visit.trigger; });
    if (!state.inside.empty()) SignalStateOf(world.context.api).visitors.push_back(entity);
  }
}

}  // namespace warren::detail
