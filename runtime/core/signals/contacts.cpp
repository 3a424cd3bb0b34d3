#include "contacts.h"

#include <algorithm>
#include <utility>

#include "matching/scanner.h"
#include "visits.h"
#include "warren/math.h"

namespace warren {
namespace detail {
namespace {

/// Answers only whether it holds a pair, so the order of handles never shows.
class PairSet {
 public:
  void Add(Entity a, Entity b) { pairs_.emplace_back(a.Bits(), b.Bits()); }
  /// Must come between the last `Add` and any other call.
  void Seal() {
    std::sort(pairs_.begin(), pairs_.end());
    claimed_.assign(pairs_.size(), false);
  }
  bool Has(Entity a, Entity b) const {
    return std::binary_search(pairs_.begin(), pairs_.end(), Pair(a.Bits(), b.Bits()));
  }
  /// True the first time that it is called for a pair, which must be there.
  bool Claim(Entity a, Entity b) {
    const auto place = std::lower_bound(pairs_.begin(), pairs_.end(), Pair(a.Bits(), b.Bits()));
    const auto index = static_cast<std::size_t>(place - pairs_.begin());
    if (claimed_[index]) return false;
    claimed_[index] = true;
    return true;
  }

 private:
  using Pair = std::pair<std::uint64_t, std::uint64_t>;
  std::vector<Pair> pairs_;
  std::vector<bool> claimed_;
};

bool Interact(const World& world, const Contact& contact) {
  if (contact.first == contact.second) return false;
  if (!world.Exists(contact.first) || !world.Exists(contact.second)) return false;
  const CollisionMasks first = MasksOf(world, contact.first);
  const CollisionMasks second = MasksOf(world, contact.second);
  return (first.uGroup & second.uFilter) != 0 && (second.uGroup & first.uFilter) != 0;
}

/// Takes the visitor out of a trigger that it is inside.
Visit TakeVisit(WorldState& world, Entity trigger, Entity visitor) {
  Visit visit = VisitOf(world, trigger, visitor);
  TriggerState& state = *world.context.api.Modify<TriggerState>(visitor);
  std::erase(state.inside, trigger);
  std::erase_if(state.visits, [&](const Visit& each) { return each.trigger == trigger; });
  return visit;
}

/// One call of `ReportContacts`.
class ContactReport {
 public:
  /// Adds the components that `Deliver` writes.
  ContactReport(World& world, std::span<const Contact> contacts) : world_(world) {
    for (const Contact& contact : contacts) {
      if (!Interact(world, contact)) continue;
      contacts_.push_back(&contact);
      if (!contact.trigger) {
        touching_.Add(contact.first, contact.second);
        touching_.Add(contact.second, contact.first);
        continue;
      }
      inside_.Add(contact.first, contact.second);
      visitors_.Add(contact.second, {});
      for (const Entity entity : {contact.first, contact.second}) {
        if (!world.Has<TriggerState>(entity)) world.Add<TriggerState>(entity);
      }
    }
    state_ = &SignalStateOf(world);
    for (const auto& pair : state_->touching) touched_.Add(pair.first, pair.second);
    for (PairSet* set : {&touching_, &touched_, &inside_, &visitors_}) set->Seal();
  }

  void Deliver() {
    SignalSender sender(WorldState::Of(world_).calls);
    state_->touching.clear();
    SendExits(sender);
    for (const Contact* contact : contacts_) {
      if (contact->trigger && visitors_.Claim(contact->second, {})) {
        state_->visitors.push_back(contact->second);
      }
      // Judged once for both sides: a shell that destroys itself has still hit its first target.
      if (sender.IsDoomed(contact->first) || sender.IsDoomed(contact->second)) continue;
      if (contact->trigger) {
        SendEnter(sender, contact->first, contact->second);
      } else {
        SendCollision(sender, *contact);
      }
    }
  }

 private:
  void SendExits(SignalSender& sender) {
    WorldState& world = WorldState::Of(world_);
    for (Visit& visit : std::exchange(state_->ended, {})) EndVisit(world, sender, std::move(visit));
    for (const Entity visitor : std::exchange(state_->visitors, {})) {
      const auto* state = world_.Get<TriggerState>(visitor);
      if (state == nullptr) continue;
      for (std::size_t i = 0; i < state->inside.size();) {
        const Entity trigger = state->inside[i];
        if (inside_.Has(trigger, visitor)) {
          ++i;
          continue;
        }
        EndVisit(world, sender, TakeVisit(world, trigger, visitor));
      }
    }
  }

  void SendEnter(SignalSender& sender, Entity trigger, Entity visitor) {
    const std::vector<Entity>& inside = world_.Get<TriggerState>(visitor)->inside;
    if (std::find(inside.begin(), inside.end(), trigger) != inside.end()) return;
    Visit visit = BeginVisit(WorldState::Of(world_), sender, trigger, visitor);
    TriggerState& state = *world_.Modify<TriggerState>(visitor);
    state.inside.push_back(trigger);
    state.visits.push_back(std::move(visit));
  }

  void SendCollision(SignalSender& sender, const Contact& contact) {
    const Entity first = contact.first;
    const Entity second = contact.second;
    if (!touching_.Claim(first, second)) return;
    touching_.Claim(second, first);
    state_->touching.push_back({first, second});
    Collision collision = {
        contact.point, contact.normal, contact.depth,
        !contact.ongoing && !touched_.Has(first, second) && !touched_.Has(second, first)};
    sender.Send(kCollisionSignal, first, second, &collision, MasksOf(world_, second).uGroup);
    collision.normal = -collision.normal;
    sender.Send(kCollisionSignal, second, first, &collision, MasksOf(world_, first).uGroup);
  }

  World& world_;
  SignalState* state_ = nullptr;
  std::vector<const Contact*> contacts_;
  /// Both ways round.
  PairSet touching_;
  /// At the last report.
  PairSet touched_;
  /// A trigger, then its visitor.
  PairSet inside_;
  /// Each visitor, then null.
  PairSet visitors_;
};

void ExitTriggers(WorldState& world, Entity visitor) {
  TriggerState& state = *world.context.api.Modify<TriggerState>(visitor);
  state.leaving = true;
  if (state.inside.empty()) return;
  SignalSender sender(world.calls);
  while (!state.inside.empty()) {
    Visit visit = TakeVisit(world, state.inside.front(), visitor);
    // A trigger in the same subtree may have had its hooks already.
    const auto* other = world.context.api.Get<TriggerState>(visit.trigger);
    if (other != nullptr && !other->leaving) EndVisit(world, sender, std::move(visit));
  }
}

}  // namespace

void ExitTriggersOnDestruction(WorldState& world) {
  // Sparse components are dismissed first, so this precedes the hooks of those in the tables.
  world.editor.hooks.AddObserver(
      *world.storage.Find(Reflect<TriggerState>::kId),
      {.on_attach = {},
       .on_detach = [&world](Entity entity, const void* /*state*/) { ExitTriggers(world, entity); },
       .on_change = {}});
}

void ForgetTriggers(WorldState& world) {
  const SparseSet& states = *world.storage.Find(Reflect<TriggerState>::kId)->sparse;
  states.ForEachOwner(
      [&](EntityIndex entity) { static_cast<TriggerState*>(states.Find(entity))->inside.clear(); });
}

}  // namespace detail

void ListCollisionListeners(World& world, std::vector<Entity>& listeners) {
  detail::WorldState& state = detail::WorldState::Of(world);
  state.storage.RepairLinks();
  const auto listens = [](const detail::BoundSignal& handler) {
    return handler.entry->signal == detail::kCollisionSignal;
  };
  const auto append = [&](const detail::Batch& rows, std::size_t /*first*/) {
    listeners.insert(listeners.end(), rows.entities, rows.entities + rows.count);
  };
  for (const detail::SystemInstance* system : state.systems.InOrder()) {
    if (!system->enabled || std::ranges::none_of(system->signals, listens)) continue;
    system->matcher->ForEachMatch([&](const detail::Match& match) {
      const detail::Scanner scanner(*system->matcher, match);
      detail::Batch batch;
      if (!scanner.Empty()) scanner.Scan(0, match.table->size, batch, append);
    });
  }
}

Status ReportContacts(World& world, std::span<const Contact> contacts) {
  detail::WorldState& state = detail::WorldState::Of(world);
  if (!state.context.CanChange(world.Root()))
    return state.context.Refuse("ReportContacts", world.Root());
  if (contacts.empty() && !world.Has<SignalState>(world.Root())) return {};
  detail::ContactReport(world, contacts).Deliver();
  detail::RethrowToHost(state.context);
  return {};
}

}  // namespace warren
