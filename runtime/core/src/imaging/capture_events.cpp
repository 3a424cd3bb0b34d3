#include "imaging/capture_events.h"

#include <algorithm>

#include "world/world_state.h"

namespace warren::detail {
namespace {

class EventCapturer {
 public:
  EventCapturer(WorldState& world, WorldImage& image)
      : world_(world), entities_(world.storage.entities), image_(image) {}

  void AddEvents() {
    for (const auto& [due, waiting] : world_.delayed) {
      if (waiting.targets == 0) continue;
      AddEvent({waiting.event,
                {},
                EventStage::kDelayed,
                waiting.targets & ~kEveryone,
                {waiting.target},
                due,
                waiting.lifetime});
    }
    AddQueue(world_.outbox.delayed_events, EventStage::kNewlyDelayed);
    AddQueue(world_.initializers, EventStage::kInitializer);
    AddQueue(world_.outbox.events, EventStage::kQueued);
    for (const LingeringEvents::Record& record : world_.lingering.Records()) {
      AddEvent({record.event,
                {},
                EventStage::kLingering,
                record.broadcast ? 0U : ON_ENTITY,
                record.receivers,
                record.expiry});
    }
  }

 private:
  /// Keeps the event if it concerns what is saved.
  void AddEvent(ImageEvent event) {
    if (event.value && event.value->Type().transient) return;
    const auto saved = [&](Entity entity) { return image_.number_of(entity) != 0; };
    if (image_.whole || std::any_of(event.entities.begin(), event.entities.end(), saved)) {
      image_.events.push_back(std::move(event));
    }
  }

  void AddQueue(const EventQueue& queue, EventStage stage) {
    queue.ForEach([&](const EventSegment& segment, Entity target, ConstView event) {
      std::uint32_t targets = segment.targets;
      if (targets == 0) return;
      if (stage != EventStage::kNewlyDelayed && targets != kEveryone && !entities_.Exists(target)) {
        // The last events of an entity that has just been destroyed still reach its ancestors.
        target = entities_.HandleOf(world_.destruction.LivingAncestorOf(target));
        if (!target || (targets & ON_PARENTS) == 0) return;
        targets = ON_ENTITY | ON_PARENTS;
      }
      AddEvent(
          {Value(event), {}, stage, targets & ~kEveryone, {target}, segment.due, segment.lifetime});
    });
  }

  WorldState& world_;
  const Entities& entities_;
  WorldImage& image_;
};

}  // namespace

void CaptureEvents(WorldState& world, WorldImage& image) {
  EventCapturer(world, image).AddEvents();
}

}  // namespace warren::detail
