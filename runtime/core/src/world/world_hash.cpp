#include <bit>
#include <cstdint>
#include <vector>

#include "imaging/runtime_state.h"
#include "warren/detail/fields.h"
#include "world/world_state.h"

namespace warren {
namespace detail {
namespace {

/// Folds a world into 64 bits. An entity counts as its place in a parents-first walk.
class WorldHasher {
 public:
  explicit WorldHasher(const WorldState& world)
      : world_(world), entities_(world.storage.entities), places_(entities_.SlotCount()) {}

  std::uint64_t Hash() {
    std::uint32_t place = 0;
    for (EntityIndex entity = kRootIndex; entity != 0;
         entity = entities_.Next(entity, kRootIndex)) {
      places_[entity] = ++place;
    }
    Mix(place);
    MixTime(world_.time);
    for (EntityIndex entity = kRootIndex; entity != 0;
         entity = entities_.Next(entity, kRootIndex)) {
      Mix(places_[entities_.ParentOf(entity)]);
      world_.storage.ForEachComponent(
          entity, [&](ComponentStore& store, void* cell) { MixComponent(entity, store, cell); });
    }
    MixEvents();
    return hash_;
  }

 private:
  void Mix(std::uint64_t value) {
    hash_ = (std::rotl(hash_, 27) ^ value) * 0x9e3779b97f4a7c15U;
    hash_ ^= hash_ >> 32U;
  }
  void MixTime(double time) { Mix(std::bit_cast<std::uint64_t>(time)); }
  std::uint32_t PlaceOf(Entity entity) const {
    return entities_.Exists(entity) ? places_[IndexOf(entity)] : 0;
  }
  void MixValue(ConstView value) {
    Mix(value.type->id);
    hash_ =
        HashValue(value, hash_, [&](Entity entity) { return Entity::FromBits(PlaceOf(entity)); });
  }

  void MixComponent(EntityIndex entity, ComponentStore& store, void* cell) {
    const ComponentType& type = store.type;
    if (type.Info().transient) return;
    Mix(store.FindVisible(entity) != nullptr ? 1 : 0);
    for (std::size_t i = 0; i < type.InstanceCount(cell); ++i) {
      MixValue({type.Info(), type.Instance(cell, i)});
      MixTime(type.IsMulti() ? static_cast<const MultiList*>(cell)->states[i].expiry
                             : world_.lifetimes.ExpiryOf({entities_.HandleOf(entity), &store}));
    }
  }

  void MixEvent(ConstView event, Entity target, std::uint32_t targets, double due, float lifetime) {
    if (event.type->transient) return;
    MixValue(event);
    Mix(PlaceOf(target));
    Mix(targets);
    MixTime(due);
    MixTime(lifetime);
  }

  void MixEvents() {
    for (const auto& [due, waiting] : world_.delayed) {
      MixEvent(waiting.event, waiting.target, waiting.targets, due, waiting.lifetime);
    }
    const Outbox& outbox = world_.outbox;
    for (const EventQueue* queue : {&outbox.delayed_events, &world_.initializers, &outbox.events}) {
      queue->ForEach([&](const EventSegment& segment, Entity target, ConstView event) {
        MixEvent(event, target, segment.targets, segment.due, segment.lifetime);
      });
    }
    for (const LingeringEvents::Record& record : world_.lingering.Records()) {
      if (record.event.Type().transient) continue;
      MixEvent(record.event, {}, record.broadcast ? kEveryone : 0, record.expiry, 0);
      for (const Entity receiver : record.receivers) {
        if (entities_.Exists(receiver)) Mix(PlaceOf(receiver));
      }
    }
  }

  const WorldState& world_;
  const Entities& entities_;
  std::vector<std::uint32_t> places_;
  std::uint64_t hash_ = 0x243f6a8885a308d3U;
};

}  // namespace
}  // namespace detail

std::uint64_t World::Hash() const {
  detail::StoreRuntimeData(*state_, detail::kRootIndex);
  return detail::WorldHasher(*state_).Hash();
}

}  // namespace warren
