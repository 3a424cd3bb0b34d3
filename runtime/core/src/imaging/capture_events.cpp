#include "imaging/capture_events.h"

#include <algorithm>

#include "events/pending_events.h"
#include "signals/absent_visitors.h"
#include "world/world_state.h"

namespace warren::detail {

void CaptureEvents(WorldState& world, WorldImage& image) {
  const auto saved = [&](Entity entity) { return image.number_of(entity) != 0; };
  const auto exists = [&](Entity entity) { return world.storage.entities.Exists(entity); };
  ForEachPendingEvent(world, [&](const PendingEvent& event) {
    const bool lost = std::none_of(event.entities.begin(), event.entities.end(), saved);
    const bool left_out =
        event.targets != 0 && std::any_of(event.entities.begin(), event.entities.end(), exists);
    if (lost && (!image.whole || left_out)) return;
    image.events.push_back({.value = Value(event.value),
                            .stage = event.stage,
                            .targets = event.targets,
                            .entities = {event.entities.begin(), event.entities.end()},
                            .time = event.time,
                            .lifetime = event.lifetime});
  });
  if (image.whole) world.new_matrices.AddTo(image);
  AddAbsentVisitors(world, image);
}

}  // namespace warren::detail
