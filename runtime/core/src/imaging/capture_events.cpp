#include "imaging/capture_events.h"

#include <algorithm>

#include "events/pending_events.h"
#include "signals/absent_visitors.h"
#include "world/world_state.h"

namespace warren::detail {

void CaptureEvents(WorldState& world, WorldImage& image) {
  const auto saved = [&](Entity entity) { return image.number_of(entity) != 0; };
  ForEachPendingEvent(world, [&](const PendingEvent& event) {
    if (!image.whole && std::none_of(event.entities.begin(), event.entities.end(), saved)) return;
    image.events.push_back({.value = Value(event.value),
                            .stage = event.stage,
                            .targets = event.targets,
                            .entities = {event.entities.begin(), event.entities.end()},
                            .time = event.time,
                            .lifetime = event.lifetime});
  });
  if (image.whole) {
    world.new_matrices.AddTo(image);
  } else {
    AddAbsentVisitors(world, image);
  }
}

}  // namespace warren::detail
