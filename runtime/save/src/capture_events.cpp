#include "capture_events.h"

#include <algorithm>

#include "queues/pending_events.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

EventStage StageOf(PendingEvent::Stage stage) {
  switch (stage) {
    case PendingEvent::Stage::kQueued:
      return EventStage::kQueued;
    case PendingEvent::Stage::kInitializer:
      return EventStage::kInitializer;
    case PendingEvent::Stage::kNewlyDelayed:
      return EventStage::kNewlyDelayed;
    case PendingEvent::Stage::kDelayed:
      return EventStage::kDelayed;
    case PendingEvent::Stage::kLingering:
      break;
  }
  return EventStage::kLingering;
}

}  // namespace

void CaptureEvents(WorldState& world, WorldImage& image, std::span<const Entity> members) {
  const auto saved = [&](Entity entity) { return image.number_of(entity) != 0; };
  const auto exists = [&](Entity entity) { return world.storage.GetEntities().Exists(entity); };
  const auto only = image.whole ? std::nullopt : std::optional(members);
  ForEachPendingEvent(
      world.queues, world.storage.GetEntities(), only, [&](const PendingEvent& event) {
        const bool lost = std::none_of(event.entities.begin(), event.entities.end(), saved);
        const bool left_out =
            event.targets != 0 && std::any_of(event.entities.begin(), event.entities.end(), exists);
        if (lost && (!image.whole || left_out)) return;
        image.events.push_back({.value = Value(event.value),
                                .stage = StageOf(event.stage),
                                .targets = event.targets,
                                .entities = {event.entities.begin(), event.entities.end()},
                                .time = event.time,
                                .lifetime = event.lifetime});
      });
  const auto add_note = [&](ConstView note) {
    const Status known = world.context.CheckType(*note.type, TypeKind::kEvent);
    if (!known) return world.context.Report(known, nullptr);
    image.events.push_back(
        {.value = Value(note), .stage = EventStage::kNote, .entities = {Entity()}});
  };
  world.extensions.Notify(&Extension::OnSave, SavedPart{image.whole, saved, add_note});
}

}  // namespace warren::detail
