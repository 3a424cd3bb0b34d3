#include <bit>
#include <cstdint>
#include <vector>

#include "queues/pending_events.h"
#include "warren/detail/live_values.h"
#include "world/runtime_state.h"
#include "world/value_hash.h"
#include "world/world_state.h"

namespace warren {
namespace detail {
namespace {

/// Folds a world into 64 bits. An entity counts as its place in a parents-first walk. Components
/// are hashed one by one and added up, so they can be read in whatever order is quickest.
class WorldHasher {
 public:
  explicit WorldHasher(WorldState& world)
      : world_(world), entities_(world.storage.GetEntities()), places_(entities_.SlotCount()) {}

  std::uint64_t Hash() {
    std::uint32_t place = 0;
    std::uint64_t sum = 0;
    for (EntityIndex entity = kRootIndex; entity != 0;
         entity = entities_.Next(entity, kRootIndex)) {
      places_[entity] = ++place;
      sum += Finish(
          FoldWord(kSeed, std::uint64_t{place} << 32U | places_[entities_.ParentOf(entity)]));
      if (const std::optional<std::uint64_t> stream = world_.random.StateOf(entity))
        sum += Finish(FoldWord(*stream, place));
    }
    for (ComponentId id = kFirstSchemaComponent; id < world_.storage.Components().Count(); ++id) {
      sum += SumOf(world_.storage.Components()[id]);
    }
    Mix(sum + Scramble(world_.random.all.seed));
    MixTime(world_.context.time);
    ForEachPendingEvent(world_.queues, entities_, {},
                        [&](const PendingEvent& event) { MixEvent(event); });
    return Finish(hash_);
  }

 private:
  static constexpr std::uint64_t kSeed = 0x243f6a8885a308d3U;

  static std::uint64_t Finish(std::uint64_t hash) { return FoldWord(hash, kSeed); }
  void Mix(std::uint64_t value) { hash_ = FoldWord(hash_ + 1, value); }
  void MixTime(double time) { Mix(std::bit_cast<std::uint64_t>(time)); }
  std::uint32_t PlaceOf(Entity entity) const {
    return entities_.Exists(entity) ? places_[IndexOf(entity)] : 0;
  }
  std::uint64_t HashOf(ConstView value, std::uint64_t seed) const {
    return HashValue(value, seed, [&](Entity entity) { return Entity::FromBits(PlaceOf(entity)); });
  }
  std::uint64_t SeedOf(const ComponentStore& store, EntityIndex entity, bool visible) const {
    return FoldWord(store.type.Info().id, 2 * std::uint64_t{places_[entity]} + (visible ? 1 : 0));
  }

  std::uint64_t SumOf(const ComponentStore& store) const {
    const std::span<const Table* const> tables = world_.storage.GetTables().Occupied();
    const auto has_column = [&](const Table* table) {
      return store.ColumnIn(table->id) != nullptr;
    };
    const bool any = store.sparse ? store.sparse->Count() != 0
                                  : std::any_of(tables.begin(), tables.end(), has_column);
    if (!any || store.type.Info().transient) return 0;
    std::optional<FlatHasher> flat = FlatHasher::Of(store.type.Info());
    std::uint64_t sum = 0;
    if (!flat || store.sparse || store.type.IsMulti() || world_.editor.lifetimes.IsUsedFor(store)) {
      world_.storage.ForEachHolder(store, [&](EntityIndex entity, void* cell) {
        sum += HashOfCell(store, entity, cell, flat);
      });
      return sum;
    }
    for (const Table* table : tables) {
      const Column* column = store.ColumnIn(table->id);
      for (std::size_t row = 0; column != nullptr && row < table->size; ++row) {
        const Entity entity = table->Handles()[row];
        if (!entity) continue;
        sum += Finish(flat->Hash(column->At(row), SeedOf(store, IndexOf(entity), column->enabled)));
      }
    }
    return sum;
  }

  std::uint64_t HashOfCell(const ComponentStore& store, EntityIndex entity, void* cell,
                           std::optional<FlatHasher>& flat) const {
    const ComponentType& type = store.type;
    // Nothing will see an ignored instance again, so a save leaves it out too.
    const std::size_t count = type.IsMulti() ? static_cast<const MultiList*>(cell)->visible : 1;
    std::uint64_t hash = SeedOf(store, entity, store.FindVisible(entity) != nullptr);
    for (std::size_t i = 0; i < count; ++i) {
      const void* value = type.Instance(cell, i);
      hash = flat ? flat->Hash(value, hash) : HashOf({type.Info(), value}, hash);
      const double expiry =
          world_.editor.lifetimes.ExpiryOf({entities_.HandleOf(entity), &store}, i);
      if (expiry != kNever || type.IsMulti())
        hash = FoldWord(hash, std::bit_cast<std::uint64_t>(expiry));
    }
    return count != 0 ? Finish(hash) : 0;
  }

  void MixEvent(const PendingEvent& event) {
    const bool lingers = event.stage == PendingEvent::Stage::kLingering;
    Mix(event.value.type->id);
    hash_ = HashOf(event.value, hash_);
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
  std::uint64_t hash_ = kSeed;
};

}  // namespace
}  // namespace detail

std::uint64_t World::Hash() const {
  if (state_->context.IsFree()) state_->lasting.Resolve(detail::Moment::kOpen);
  detail::StoreRuntimeData(state_->storage, detail::kRootIndex, StoreFor::kHash);
  return detail::WorldHasher(*state_).Hash();
}

}  // namespace warren
