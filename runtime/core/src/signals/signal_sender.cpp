#include "signals/signal_sender.h"

#include <algorithm>

#include "systems/system_call.h"
#include "warren/detail/signal_handlers.h"

namespace warren::detail {

CollisionMasks MasksOf(const World& world, Entity entity) {
  const auto* masks = world.Get<CollisionMasks>(entity);
  return masks != nullptr && world.IsEnabled<CollisionMasks>(entity) ? *masks : CollisionMasks();
}

SignalState& SignalStateOf(World& world) {
  if (!world.Has<SignalState>(world.Root())) world.Add<SignalState>(world.Root());
  return *world.Modify<SignalState>(world.Root());
}

SignalSender::SignalSender(WorldState& world)
    : world_(world),
      may_request_(world.activity == Activity::kFree),
      scope_(world, Activity::kSystem) {
  world.storage.RepairLinks();
  if (may_request_) world.new_matrices.Draft();
  CollectDestroys();
}

void SignalSender::CollectDestroys() {
  std::vector<Entity>& destroys = world_.outbox.destroys;
  if (may_request_ && !destroys.empty()) world_.destruction.Request(destroys);
}

bool SignalSender::IsDoomed(Entity entity) const {
  if (!world_.destruction.AnyRequested()) return false;
  for (; entity; entity = world_.api.Parent(entity)) {
    if (world_.destruction.IsRequested(entity)) return true;
  }
  return false;
}

const Match* SignalSender::Bind(const Matcher& matcher, Entity entity, void** terms) const {
  const Location location = world_.storage.entities.Locate(entity);
  const Match* match = matcher.MatchOf(location.Table());
  const bool bound = match != nullptr &&
                     matcher.BindRow(*match, location.Row(), world_.lifetimes.AnyHidden(), terms);
  return bound ? match : nullptr;
}

void SignalSender::Send(Signal signal, Entity receiver, Entity other, const void* value) {
  const std::uint32_t group = MasksOf(world_.api, other).uGroup;
  for (const SystemInstance* system : world_.systems.InOrder()) {
    if ((system->entry.signals[signal].mask & group) == 0) continue;
    Send(*system, signal, receiver, other, value);
  }
}

bool SignalSender::Send(const SystemInstance& system, Signal signal, Entity receiver, Entity other,
                        const void* value) {
  if (system.entry.signals[signal].kernel == nullptr) return false;
  void* other_terms[kMaxTerms];
  if (other && Bind(*system.other_matchers[signal], other, other_terms) == nullptr) return false;
  return Call(system, signal, receiver, other, other_terms, value);
}

bool SignalSender::Call(const SystemInstance& system, Signal signal, Entity receiver, Entity other,
                        void* const* other_terms, const void* value) {
  if (!system.enabled) return false;
  void* terms[kMaxTerms];
  const Match* match = Bind(*system.matcher, receiver, terms);
  if (match == nullptr) return false;
  Outbox& outbox = world_.outbox;
  if (world_.destruction.IsRequested(receiver) ||
      std::find(outbox.destroys.begin(), outbox.destroys.end(), receiver) !=
          outbox.destroys.end()) {
    return false;
  }

  Batch batch = {.terms = other_terms,
                 .entities = &other,
                 .count = 1,
                 .outbox = &outbox,
                 .events = &outbox.event_handle};
  const Batch other_batch = batch;
  SignalArguments arguments = {value, &other_batch};
  batch.terms = terms;
  batch.entities = &receiver;
  batch.event = &arguments;
  outbox.sender = &system.name;
  outbox.matcher = system.matcher.get();
  const std::uint64_t written = system.entry.signals[signal].kernel(batch) & system.watched_outputs;
  RecordWrites(*system.matcher, *match, world_.storage.entities.Locate(receiver).Row(), 1, written,
               world_.storage.now, outbox);
  if (!outbox.retirements.empty()) world_.lifetimes.Retire(outbox.retirements);
  CollectDestroys();
  return true;
}

}  // namespace warren::detail
