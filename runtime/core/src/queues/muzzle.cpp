#include "queues/muzzle.h"

namespace warren::detail {

Muzzle::Muzzle(Queues& queues, Events events)
    : queues_(queues),
      mode_(events),
      commands_(queues.pool),
      events_(queues.pool),
      delayed_events_(queues.pool),
      destroys_(queues.outbox.destroys.size()),
      retirements_(queues.outbox.retirements.size()) {
  commands_.Take(queues.outbox.commands);
  if (mode_ == Events::kKeep) return;
  events_.Take(queues.outbox.events);
  delayed_events_.Take(queues.outbox.delayed_events);
}

Muzzle::~Muzzle() {
  Outbox& outbox = queues_.outbox;
  queues_.DiscardCommands();
  outbox.commands.Take(commands_);
  if (outbox.destroys.size() > destroys_) outbox.destroys.resize(destroys_);
  if (outbox.retirements.size() > retirements_) outbox.retirements.resize(retirements_);
  if (mode_ == Events::kKeep) return;
  outbox.events.Clear();
  outbox.events.Take(events_);
  outbox.delayed_events.Clear();
  outbox.delayed_events.Take(delayed_events_);
}

}  // namespace warren::detail
