#include <bit>
#include <cstdint>
#include <vector>

#include "events/pending_events.h"
#include "imaging/runtime_state.h"
#include "warren/detail/live_values.h"
#include "warren/fields.h"
#include "world/world_state.h"

namespace warren {
namespace detail {
namespace {

/// Folds a world into 64 bits. An entity counts as its place in a parents-first walk.
class WorldHasher {
 public:
  explicit WorldHasher(WorldState& world)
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
    ForEachPendingEvent(world_, [&](const PendingEvent& event) { MixEvent(event); });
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
    // Nothing will see an ignored instance again, so a save leaves it out too.
    const std::size_t count = type.IsMulti() ? static_cast<const MultiList*>(cell)->visible : 1;
    if (type.Info().transient || count == 0) return;
    Mix(store.FindVisible(entity) != nullptr ? 1 : 0);
    for (std::size_t i = 0; i < count; ++i) {
      MixValue({type.Info(), type.Instance(cell, i)});
      MixTime(type.IsMulti() ? static_cast<const MultiList*>(cell)->states[i].expiry
                             : world_.lifetimes.ExpiryOf({entities_.HandleOf(entity), &store}));
    }
  }

  void MixEvent(const PendingEvent& event) {
    const bool lingers = event.stage == EventStage::kLingering;
    MixValue(event.value);
    Mix(lingers ? 0 : PlaceOf(event.entities.front()));
    Mix(event.targets == 0 ? kEveryone : lingers ? 0 : event.targets);
    MixTime(event.time);
    MixTime(event.lifetime);
    if (!lingers) return;
    for (const Entity receiver : event.entities) Mix(PlaceOf(receiver));
  }

  WorldState& world_;
  const Entities& entities_;
  std::vector<std::uint32_t> places_;
  std::uint64_t hash_ = 0x243f6a8885a308d3U;
};

}  // namespace
}  // namespace detail

std::uint64_t World::Hash() const {
  detail::StoreRuntimeData(*state_, detail::kRootIndex, detail::StoreFor::kHash);
  return detail::WorldHasher(*state_).Hash();
}

}  // namespace warren
