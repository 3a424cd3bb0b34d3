#include "imaging/kept_data.h"

#include <algorithm>

#include "world/world_state.h"

namespace warren::detail {

void KeptData::KeepComponents(WorldImage& image, std::span<const Entity> handles, double delay) {
  for (OpaqueComponent& component : image.opaque) {
    component.entity = handles[component.entity.Bits()];
    if (component.expiry != kRetired) component.expiry += delay;
    for (Entity& target : component.value.references) target = handles[target.Bits()];
    components_.push_back(std::move(component));
  }
}

void KeptData::KeepEvent(ImageEvent& event) {
  if (!event.value) events_.push_back(std::move(event));
}

void KeptData::Forget(Entity entity, const ComponentStore& store) {
  std::erase_if(components_, [&](const OpaqueComponent& component) {
    return component.entity == entity && component.value.type == store.type.Info().full_name;
  });
}

void KeptData::Clear() {
  components_.clear();
  events_.clear();
}

void KeptData::AddTo(WorldImage& image) const {
  const auto saved = [&](Entity entity) {
    return world_.storage.entities.Exists(entity) && image.number_of(entity) != 0;
  };
  for (const OpaqueComponent& component : components_) {
    if (saved(component.entity)) image.opaque.push_back(component);
  }
  for (const ImageEvent& event : events_) {
    if (image.whole || std::any_of(event.entities.begin(), event.entities.end(), saved)) {
      image.events.push_back(event);
    }
  }
}

}  // namespace warren::detail
