#include "queues/pending_events.h"

#include <vector>

namespace warren::detail {

void ForEachPendingEvent(Queues& queues, const Entities& entities,
                         std::optional<std::span<const Entity>> only,
                         FunctionRef<void(const PendingEvent&)> visit) {
  using Stage = PendingEvent::Stage;
  const auto visit_sent = [&](ConstView value, Stage stage, Entity target, std::uint32_t targets,
                              double due, float lifetime) {
    if (value.type->transient || !IsAddressed(entities, target, targets)) return;
    visit({value, stage, targets & ~kEveryone, {&target, 1}, due, lifetime});
  };
  const auto visit_queue = [&](const EventQueue& queue, Stage stage) {
    queue.ForEach([&](const EventSegment& segment, Entity target, ConstView value) {
      std::uint32_t targets = segment.targets;
      if (stage != Stage::kNewlyDelayed && (targets & ON_PARENTS) != 0 &&
          !entities.Exists(target)) {
        // The last events of an entity that has just been destroyed still reach its ancestors.
        target = entities.HandleOf(queues.destruction.LivingAncestorOf(target, segment.epoch));
        targets = ON_ENTITY | ON_PARENTS;
      }
      visit_sent(value, stage, target, targets, segment.due, segment.lifetime);
    });
  };

  const auto visit_delayed = [&](double due, const DelayedEvent& waiting) {
    visit_sent(waiting.event, Stage::kDelayed, waiting.target, waiting.targets, due,
               waiting.lifetime);
  };
  only ? queues.delayed.ForEachTo(*only, visit_delayed) : queues.delayed.ForEach(visit_delayed);
  visit_queue(queues.outbox.delayed_events, Stage::kNewlyDelayed);
  visit_queue(queues.initializers, Stage::kInitializer);
  visit_queue(queues.outbox.events, Stage::kQueued);

  std::vector<Entity> living;
  const auto visit_lingering = [&](const LingeringEvents::Record& record) {
    living = record.receivers;
    std::erase_if(living, [&](Entity receiver) { return !entities.Exists(receiver); });
    if (record.event.Type().transient || (living.empty() && !record.broadcast)) return;
    visit({record.event, Stage::kLingering, record.broadcast ? 0U : ON_ENTITY, living,
           record.expiry, 0});
  };
  only ? queues.lingering.ForEachTo(*only, visit_lingering)
       : queues.lingering.ForEach(visit_lingering);
}

}  // namespace warren::detail
