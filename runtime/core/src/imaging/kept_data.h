#pragma once

#include <span>
#include <vector>

#include "storage/component_store.h"
#include "warren/detail/world_image.h"

namespace warren::detail {

class WorldState;

/// What loaded saves held that this world's schema lacks, until the next save writes it back.
class KeptData {
 public:
  explicit KeptData(WorldState& world) : world_(world) {}

  /// `handles` is by number, and `delay` is added to the image's times.
  void KeepComponents(WorldImage& image, std::span<const Entity> handles, double delay);
  /// The event's entities, references and time are already the world's.
  void KeepEvent(ImageEvent& event);
  /// Called as a component is removed.
  void Forget(Entity entity, const ComponentStore& store);
  void Clear();

  /// Adds what concerns the entities of an image that has all the rest.
  void AddTo(WorldImage& image) const;

 private:
  WorldState& world_;
  std::vector<OpaqueComponent> components_;
  std::vector<ImageEvent> events_;
};

}  // namespace warren::detail
