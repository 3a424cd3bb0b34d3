#include "events/pending_events.h"

#include <vector>

#include "world/world_state.h"

namespace warren::detail {

void ForEachPendingEvent(WorldState& world, FunctionRef<void(const PendingEvent&)> visit) {
  const Entities& entities = world.storage.entities;
  const auto visit_sent = [&](ConstView value, EventStage stage, Entity target,
                              std::uint32_t targets, double due, float lifetime) {
    if (value.type->transient || !IsAddressed(entities, target, targets)) return;
    visit({value, stage, targets & ~kEveryone, {&target, 1}, due, lifetime});
  };
  const auto visit_queue = [&](const EventQueue& queue, EventStage stage) {
    queue.ForEach([&](const EventSegment& segment, Entity target, ConstView value) {
      std::uint32_t targets = segment.targets;
      if (stage != EventStage::kNewlyDelayed && (targets & ON_PARENTS) != 0 &&
          !entities.Exists(target)) {
        // The last events of an entity that has just been destroyed still reach its ancestors.
        target = entities.HandleOf(world.destruction.LivingAncestorOf(target, segment.epoch));
        targets = ON_ENTITY | ON_PARENTS;
      }
      visit_sent(value, stage, target, targets, segment.due, segment.lifetime);
    });
  };

  for (const auto& [due, waiting] : world.delayed.All()) {
    visit_sent(waiting.event, EventStage::kDelayed, waiting.target, waiting.targets, due,
               waiting.lifetime);
  }
  visit_queue(world.outbox.delayed_events, EventStage::kNewlyDelayed);
  visit_queue(world.initializers, EventStage::kInitializer);
  visit_queue(world.outbox.events, EventStage::kQueued);

  std::vector<Entity> living;
  for (const LingeringEvents::Record& record : world.lingering.Records()) {
    living = record.receivers;
    std::erase_if(living, [&](Entity receiver) { return !entities.Exists(receiver); });
    if (record.event.Type().transient || (living.empty() && !record.broadcast)) continue;
    visit({record.event, EventStage::kLingering, record.broadcast ? 0U : ON_ENTITY, living,
           record.expiry, 0});
  }
}

}  // namespace warren::detail
