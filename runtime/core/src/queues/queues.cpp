#include "queues/queues.h"

#include "warren/detail/live_values.h"

namespace warren::detail {

Queues::Queues(Context& context, Storage& storage)
    : destruction(storage),
      outbox(context, pool, destruction, Outbox::Thread::kWorlds),
      lingering(storage),
      context_(context),
      storage_(storage) {}

Outbox& Queues::RefuseOutbox(std::string_view call, std::string_view fix) {
  context_.Fail(Error(Code::kNotNow, "World::", call,
                      " was called inside a system, and drops what it is given; add ", fix));
  const std::lock_guard lock(refused_mutex_);
  return refused_.emplace_back(context_, pool, destruction, Outbox::Thread::kAny);
}

void Queues::DropRefusedOutboxes() {
  for (Outbox& refused : refused_) refused.commands.Discard(&storage_);
  refused_.clear();
}

void Queues::DiscardCommands() { outbox.commands.Discard(&storage_); }

void Queues::Clear() {
  outbox.commands.Discard(nullptr);
  outbox.events.Clear();
  outbox.delayed_events.Clear();
  outbox.destroys.clear();
  refused_.clear();
  initializers.Clear();
  delayed.Clear();
  lingering.Clear();
  destruction.Clear();
}

bool Queues::CanCapture() const {
  const Command* command = outbox.commands.First();
  while (command != nullptr && command->ops->copy != nullptr) command = command->next;
  return command == nullptr;
}

std::size_t Queues::Copy::Bytes() const {
  constexpr std::size_t kPerEvent = 200;
  std::size_t bytes = 0;
  for (const EventQueue* queue : {&events, &delayed_events, &initializers}) {
    queue->ForEach([&](const EventSegment&, Entity, ConstView event) { bytes += BytesOf(event); });
  }
  delayed.ForEach(
      [&](double, const DelayedEvent& each) { bytes += kPerEvent + BytesOf(each.event); });
  for (const LingeringEvents::Record& each : lingering)
    bytes += kPerEvent + BytesOf(each.event) + each.receivers.size() * sizeof(Entity);
  return bytes;
}

void Queues::Capture(Copy& copy) const {
  copy.commands.Assign(outbox.commands);
  copy.events.Assign(outbox.events);
  copy.delayed_events.Assign(outbox.delayed_events);
  copy.initializers.Assign(initializers);
  copy.destroys = outbox.destroys;
  destruction.Capture(copy.destruction);
  copy.delayed = delayed;
  copy.lingering.clear();
  lingering.ForEach(
      [&](const LingeringEvents::Record& record) { copy.lingering.push_back(record); });
}

void Queues::Restore(const Copy& copy) {
  outbox.commands.Assign(copy.commands);
  outbox.events.Assign(copy.events);
  outbox.delayed_events.Assign(copy.delayed_events);
  initializers.Assign(copy.initializers);
  outbox.destroys = copy.destroys;
  destruction.Restore(copy.destruction);
  delayed = copy.delayed;
  for (const LingeringEvents::Record& record : copy.lingering) lingering.Add(record);
}

}  // namespace warren::detail
