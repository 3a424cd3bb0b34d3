#include "visits.h"

#include <algorithm>
#include <list>
#include <vector>

#include "warren/codec.h"

namespace warren::detail {
namespace {

using Reading = TriggerState::Reading;

/// The id of no system.
constexpr TypeId kUnknownSystem = 0;

bool HasId(const std::vector<TypeId>& ids, TypeId id) {
  return std::find(ids.begin(), ids.end(), id) != ids.end();
}

/// Null when the visitor had nothing for the term. It goes by the schema, as types may be renamed.
const Reading* FindReading(const Schema& schema, const Visit& visit, const Term& term) {
  const auto names = [&](TypeId id, const ComponentStore* store) {
    return store == nullptr || id == store->type.Info().id ||
           schema.Find(id) == &store->type.Info();
  };
  const auto found =
      std::find_if(visit.readings.begin(), visit.readings.end(), [&](const Reading& reading) {
        return reading.lookup == static_cast<std::uint32_t>(term.spec.source) &&
               names(reading.type, term.store) && names(reading.marker, term.marker);
      });
  return found != visit.readings.end() ? &*found : nullptr;
}

void AddReading(const Term& term, void* cell, Visit& visit) {
  const ComponentType& type = term.store->type;
  const auto number = [&](Entity reference) {
    visit.references.push_back(reference);
    return Entity::FromBits(visit.references.size());
  };
  Reading& reading = visit.readings.emplace_back(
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

/// Notes what the system's handler would read of the visitor now.
void AddReadings(WorldState& world, const BoundSignal& handler, Visit& visit) {
  for (const Term& term : handler.other->Terms()) {
    if (!term.IsComponent() || FindReading(world.schema, visit, term) != nullptr) continue;
    if (void* cell = Matcher::Find(term, nullptr, IndexOf(visit.visitor))) {
      AddReading(term, cell, visit);
    }
  }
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
      world.context.Report(Decode(bytes, value, {.references = resolve, .lenient = true}), nullptr);
      type.MoveInstance(type.NextInstance(Address(), kNever), value.Data());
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

/// Returns whether the handler was called. An `Exit` that is `owed` does not depend on what the
/// visitor has now.
bool SendExit(WorldState& world, SignalSender& sender, const BoundSignal& handler,
              const Visit& visit, bool owed) {
  constexpr TriggerEventType kType = TriggerEventType::Exit;
  const Entity visitor = world.context.api.Exists(visit.visitor) ? visit.visitor : Entity();
  std::list<LooseCell> cells;
  std::vector<void*> terms;
  for (const Term& term : handler.other->Terms()) {
    void*& address = terms.emplace_back(term.Service());
    if (!term.IsComponent()) continue;
    address = visitor ? Matcher::Find(term, nullptr, IndexOf(visitor)) : nullptr;
    if (visitor && term.Accepts(address)) continue;
    const auto use = [&](const Reading& reading) {
      address = cells.emplace_back(world, term.store->type, reading, visit.references).Address();
    };
    const Reading* reading = FindReading(world.schema, visit, term);
    if (reading != nullptr && !reading->values.empty()) use(*reading);
    if (term.Accepts(address)) continue;
    if (!owed) return false;
    address = nullptr;
    // A patch has added the term, so the component has its defaults.
    if (!term.Accepts(address)) use({.values = {{}}});
  }
  return sender.Call(handler, visit.trigger, visitor, terms.data(), &kType);
}

}  // namespace

Visit BeginVisit(WorldState& world, SignalSender& sender, Entity trigger, Entity visitor) {
  constexpr TriggerEventType kType = TriggerEventType::Enter;
  Visit visit = {trigger, visitor};
  for (const SystemInstance* system : world.systems.InOrder()) {
    const BoundSignal* handler = system->HandlerOfSignal(kTriggerSignal);
    if (handler == nullptr) continue;
    const bool heard = sender.Send(*handler, trigger, visitor, &kType);
    (heard ? visit.owed : visit.settled).push_back(TypeIdOf(system->name));
    if (heard) AddReadings(world, *handler, visit);
  }
  return visit;
}

Visit VisitOf(WorldState& world, Entity trigger, Entity visitor) {
  for (const Visit& visit : world.context.api.Get<TriggerState>(visitor)->visits) {
    if (visit.trigger == trigger) return visit;
  }
  // A save in format 1 does not say who heard.
  Visit visit = {trigger, visitor, {kUnknownSystem}};
  world.storage.RepairLinks();
  for (const SystemInstance* system : world.systems.InOrder()) {
    if (const BoundSignal* handler = system->HandlerOfSignal(kTriggerSignal))
      AddReadings(world, *handler, visit);
  }
  return visit;
}

void EndVisit(WorldState& world, SignalSender& sender, Visit visit) {
  if (!world.context.api.Exists(visit.trigger)) return;
  std::vector<std::pair<const BoundSignal*, TypeId>> handlers;
  std::size_t found = 0;
  for (const SystemInstance* system : world.systems.InOrder()) {
    const BoundSignal* handler = system->HandlerOfSignal(kTriggerSignal);
    if (handler == nullptr) continue;
    if (HasId(visit.owed, handlers.emplace_back(handler, TypeIdOf(system->name)).second)) ++found;
  }
  // If a system that heard the entry has gone, one that is new may be it under another name.
  const bool renamed = found < visit.owed.size();
  std::vector<TypeId> waiting;
  for (const auto& [handler, id] : handlers) {
    if (HasId(visit.settled, id)) continue;
    const bool owed = HasId(visit.owed, id);
    const bool heard = (owed || renamed) && SendExit(world, sender, *handler, visit, owed);
    (owed && !heard ? waiting : visit.settled).push_back(id);
  }
  if (waiting.empty()) return;
  visit.owed = std::move(waiting);
  if (auto* state = world.context.api.Modify<SignalState>(world.context.api.Root())) {
    state->ended.push_back(std::move(visit));
  }
}

}  // namespace warren::detail
