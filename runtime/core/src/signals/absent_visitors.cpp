#include "signals/absent_visitors.h"

#include <utility>

#include "signals/visits.h"

namespace warren::detail {

void AddAbsentVisitors(WorldState& world, WorldImage& image) {
  const auto* signals = world.api.Get<SignalState>(world.api.Root());
  if (signals == nullptr) return;
  const auto add = [&](const AbsentVisitor& absent) {
    image.events.push_back({.value = Value(ConstView(TypeOf<AbsentVisitor>(), &absent)),
                            .targets = ON_ENTITY,
                            .entities = {absent.visit.trigger}});
  };
  for (const Visit& visit : signals->ended) {
    // A whole world has them on its root.
    if (!image.whole && image.number_of(visit.trigger) != 0) add({visit});
  }
  for (const Entity visitor : signals->visitors) {
    const auto* state = world.api.Get<TriggerState>(visitor);
    if (state == nullptr || image.number_of(visitor) != 0) continue;
    for (const Entity trigger : state->inside) {
      if (image.number_of(trigger) != 0) add({VisitOf(world, trigger, visitor)});
    }
  }
}

void ExitAbsentVisitor(WorldState& world, const AbsentVisitor& absent) {
  SignalStateOf(world.api);
  SignalSender sender(world);
  EndVisit(world, sender, absent.visit);
}

void AdoptVisitors(WorldState& world, std::span<const Entity> loaded) {
  for (const Entity entity : loaded) {
    // The top of a whole world has what was its root's.
    if (world.api.Has<SignalState>(entity)) {
      for (Visit& visit : std::exchange(world.api.Modify<SignalState>(entity)->ended, {})) {
        ExitAbsentVisitor(world, {std::move(visit)});
      }
    }
    if (!world.api.Has<TriggerState>(entity)) continue;
    // The triggers that the save left out.
    TriggerState& state = *world.api.Modify<TriggerState>(entity);
    std::erase(state.inside, Entity());
    std::erase_if(state.visits, [](const Visit& visit) { return !visit.trigger; });
    if (!state.inside.empty()) SignalStateOf(world.api).visitors.push_back(entity);
  }
}

}  // namespace warren::detail
