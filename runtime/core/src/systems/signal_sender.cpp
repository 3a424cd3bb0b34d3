#include "systems/signal_sender.h"

#include <algorithm>

#include "warren/detail/signal_handlers.h"

namespace warren::detail {

SignalSender::SignalSender(const SystemContext& world)
    : world_(world),
      may_request_(world.context.IsFree()),
      scope_(world.context, Activity::kSystem) {
  world.storage.RepairLinks();
  if (may_request_) world.extensions.Notify(&Extension::BeforeHandlers);
  world.systems.RefreshFollowed();
  CollectDestroys();
}

void SignalSender::CollectDestroys() {
  std::vector<Entity>& destroys = world_.queues.outbox.destroys;
  if (may_request_ && !destroys.empty()) world_.queues.destruction.Request(destroys);
}

bool SignalSender::IsDoomed(Entity entity) const {
  if (!world_.queues.destruction.AnyRequested()) return false;
  for (; entity; entity = world_.context.api.Parent(entity)) {
    if (world_.queues.destruction.IsRequested(entity)) return true;
  }
  return false;
}

bool SignalSender::Bind(const Matcher& matcher, Entity entity, void** terms) const {
  const Location location = world_.storage.GetEntities().Locate(entity);
  const Match* match = matcher.MatchOf(location.Table());
  return match != nullptr &&
         matcher.BindRow(*match, location.Row(), world_.lifetimes.AnyHidden(), terms);
}

void SignalSender::Send(TypeId signal, Entity receiver, Entity other, const void* value,
                        std::uint32_t group) {
  for (const SystemInstance* system : world_.systems.InOrder()) {
    for (const BoundSignal& handler : system->signals) {
      if (handler.entry->signal != signal || (handler.entry->mask & group) == 0) continue;
      Send(handler, receiver, other, value);
    }
  }
}

bool SignalSender::Send(const BoundSignal& handler, Entity receiver, Entity other,
                        const void* value) {
  void* other_terms[kMaxTerms];
  handler.system->Prepare(Matcher::Use::kCall);
  if (handler.other != nullptr && !Bind(*handler.other, other, other_terms)) return false;
  return Call(handler, receiver, other, other_terms, value);
}

bool SignalSender::Call(const BoundSignal& handler, Entity receiver, Entity other,
                        void* const* other_terms, const void* value) {
  const SystemInstance& system = *handler.system;
  void* terms[kMaxTerms];
  system.Prepare(Matcher::Use::kCall);
  if (!system.enabled || !Bind(*system.matcher, receiver, terms)) return false;
  Outbox& outbox = world_.queues.outbox;
  if (world_.queues.destruction.IsRequested(receiver) ||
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
  batch.followed = system.followed_outputs;
  const auto describe = [&] {
    return Zone{Zone::Kind::kHandler, system.name, "OnSignal", nullptr, receiver};
  };
  world_.Obey(system, describe, [&] { handler.entry->kernel(batch); });
  CollectDestroys();
  return true;
}

}  // namespace warren::detail
