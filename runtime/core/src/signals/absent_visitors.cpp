#include "signals/absent_visitors.h"

#include <algorithm>
#include <list>
#include <vector>

#include "signals/signal_sender.h"
#include "warren/codec.h"

namespace warren::detail {
namespace {

using Reading = AbsentVisitor::Reading;

/// Null when the visitor had nothing for the term. It goes by the schema, as types may be renamed.
const Reading* FindReading(const Schema& schema, const AbsentVisitor& visitor, const Term& term) {
  const auto names = [&](TypeId id, const ComponentStore* store) {
    return store == nullptr || id == store->type.Info().id ||
           schema.Find(id) == &store->type.Info();
  };
  const auto found =
      std::find_if(visitor.readings.begin(), visitor.readings.end(), [&](const Reading& reading) {
        return reading.lookup == static_cast<std::uint32_t>(term.spec.source) &&
               names(reading.type, term.store) && names(reading.marker, term.marker);
      });
  return found != visitor.readings.end() ? &*found : nullptr;
}

void AddReading(const Term& term, void* cell, AbsentVisitor& visitor) {
  const ComponentType& type = term.store->type;
  const auto number = [&](Entity reference) {
    visitor.references.push_back(reference);
    return Entity::FromBits(visitor.references.size());
  };
  Reading& reading = visitor.readings.emplace_back(
      Reading{.type = type.Info().id,
              .marker = term.marker != nullptr ? term.marker->type.Info().id : 0,
              .lookup = static_cast<std::uint32_t>(term.spec.source)});
  const std::size_t count = type.IsMulti() ? static_cast<const MultiList*>(cell)->visible : 1;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string bytes = type.Info().transient
                                  ? std::string()
                                  : Encode({type.Info(), type.Instance(cell, i)},
                                           {.references = number, .skip_transient = true});
    reading.values.emplace_back(bytes.begin(), bytes.end());
  }
}

/// All that any trigger handler would read of an entity now.
AbsentVisitor Record(WorldState& world, Entity entity) {
  world.storage.RepairLinks();
  AbsentVisitor visitor;
  for (const SystemInstance* system : world.systems.InOrder()) {
    const Matcher* matcher = system->other_matchers[kTriggerSignal];
    if (matcher == nullptr) continue;
    for (const Term& term : matcher->Terms()) {
      if (!term.IsComponent() || FindReading(world.schema, visitor, term) != nullptr) continue;
      if (void* cell = Matcher::Find(term, nullptr, IndexOf(entity))) {
        AddReading(term, cell, visitor);
      }
    }
  }
  return visitor;
}

/// A component that belongs to no entity, and so has had no hooks.
class LooseCell {
 public:
  LooseCell(WorldState& world, const ComponentType& type, const Reading& reading,
            std::span<const Entity> references)
      : type_(type), memory_(MakeBuffer(type.CellSize(), type.CellAlignment())) {
    const auto resolve = [&](Entity number) {
      const std::uint64_t index = number.Bits() - 1;
      return index < references.size() ? references[index] : Entity();
    };
    MultiList* list = type.IsMulti() ? new (Address()) MultiList() : nullptr;
    for (std::size_t i = 0; i < (list != nullptr ? reading.values.size() : 1); ++i) {
      Value value(type.Info());
      const std::string bytes(reading.values[i].begin(), reading.values[i].end());
      world.Report(Decode(bytes, value, {.references = resolve, .lenient = true}), nullptr);
      const std::size_t instance = list != nullptr ? type.InsertInstance(*list, kNever) : 0;
      type.MoveInstance(type.Instance(Address(), instance), value.Data());
    }
  }
  LooseCell(const LooseCell&) = delete;
  LooseCell& operator=(const LooseCell&) = delete;
  ~LooseCell() {
    if (type_.NeedsDestroy()) type_.DestroyCell(Address());
  }

  void* Address() const { return memory_.get(); }

 private:
  const ComponentType& type_;
  Buffer memory_;
};

}  // namespace

void AddAbsentVisitors(WorldState& world, WorldImage& image) {
  const auto* signals = world.api.Get<SignalState>(world.api.Root());
  if (signals == nullptr) return;
  for (const Entity visitor : signals->visitors) {
    const auto* state = world.api.Get<TriggerState>(visitor);
    if (state == nullptr || image.number_of(visitor) != 0) continue;
    for (const Entity trigger : state->inside) {
      if (image.number_of(trigger) == 0) continue;
      const AbsentVisitor absent = Record(world, visitor);
      image.events.push_back({.value = Value(ConstView(TypeOf<AbsentVisitor>(), &absent)),
                              .targets = ON_ENTITY,
                              .entities = {trigger}});
    }
  }
}

void ExitAbsentVisitor(WorldState& world, Entity trigger, const AbsentVisitor& visitor) {
  constexpr TriggerEventType kType = TriggerEventType::Exit;
  SignalSender sender(world);
  for (const SystemInstance* system : world.systems.InOrder()) {
    const Matcher* matcher = system->other_matchers[kTriggerSignal];
    if (matcher == nullptr) continue;
    std::list<LooseCell> cells;
    std::vector<void*> terms;
    bool matches = true;
    for (const Term& term : matcher->Terms()) {
      void*& address = terms.emplace_back(term.service);
      if (!term.IsComponent()) continue;
      const Reading* reading = FindReading(world.schema, visitor, term);
      if (reading != nullptr && !reading->values.empty()) {
        address =
            cells.emplace_back(world, term.store->type, *reading, visitor.references).Address();
      }
      matches = matches && term.Accepts(address);
    }
    if (matches) sender.Call(*system, kTriggerSignal, trigger, Entity(), terms.data(), &kType);
  }
}

void AdoptVisitors(WorldState& world, std::span<const Entity> loaded) {
  for (const Entity entity : loaded) {
    if (!world.api.Has<TriggerState>(entity)) continue;
    std::vector<Entity>& inside = world.api.Modify<TriggerState>(entity)->inside;
    std::erase(inside, Entity());  // The triggers that the save left out.
    if (!inside.empty()) SignalStateOf(world.api).visitors.push_back(entity);
  }
}

}  // namespace warren::detail
