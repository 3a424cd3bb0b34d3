#include "events/outbox.h"

#include <cmath>

#include "warren/detail/kernel.h"
#include "warren/detail/network_outbox.h"
#include "world/world_state.h"

namespace warren {
namespace detail {
namespace {

template <class T>
void MoveToEnd(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), from.begin(), from.end());
  from.clear();
}

}  // namespace

void CommandQueue::Discard() {
  for (Command* command = First(); command != nullptr; command = command->next) {
    if (command->finish != nullptr) command->finish(command->action, nullptr);
  }
  Clear();
}

Outbox::Outbox(WorldState& owner, ChunkPool& pool)
    : world(owner),
      commands(pool),
      events(pool),
      delayed_events(pool),
      command_api(this),
      event_api(this, events.OpenSegment()) {}

void Outbox::Take(Outbox& other) {
  commands.Take(other.commands);
  events.Take(other.events);
  delayed_events.Take(other.delayed_events);
  MoveToEnd(destroys, other.destroys);
  MoveToEnd(retirements, other.retirements);
  MoveToEnd(changes, other.changes);
  MoveToEnd(thrown, other.thrown);
}

EventSegment* Outbox::Open(const TypeInfo& type, std::uint32_t targets, EventTiming timing) {
  if (!std::isfinite(timing.delay) || timing.delay < 0 || !(timing.lifetime >= 0)) {
    world.Report(Error(Code::kBadTime, "event ", type.full_name, " has a delay of ", timing.delay,
                       " and a lifetime of ", timing.lifetime,
                       "; give seconds that are not negative, and a finite delay"),
                 sender);
    return nullptr;
  }
  if (timing.delay != 0) {
    return &delayed_events.Open(type, targets, timing.lifetime, world.TimeAfter(timing.delay));
  }
  EventSegment& segment = events.Open(type, targets, timing.lifetime, 0);
  segment.epoch = world.destruction.Epoch();
  return &segment;
}

void NoteRetired(Outbox& outbox, std::size_t term, Entity entity, std::uint32_t marks) {
  outbox.retirements.push_back(
      {{entity, outbox.matcher->Terms()[term].store}, (marks & kIgnored) != 0});
}

void NoteThrown(Outbox& outbox) noexcept { outbox.thrown.push_back(std::current_exception()); }

bool HasNetwork(const World& world) {
  return WorldState::Of(world).Handles(LoadReason::kReplicate).Get<NetworkOutbox>() != nullptr;
}

}  // namespace detail

void EventManager::Queue(Entity entity, const Value& event, std::uint32_t targets,
                         EventTiming timing) {
  const Status known = outbox_->world.CheckEvent(event.Type());
  if (!known) return outbox_->world.Report(known, outbox_->sender);
  if (detail::EventSegment* segment = Open(event.Type(), targets, timing)) {
    detail::AppendCopy(*segment, entity, event);
  }
}

void EventManager::QueueRemote(Entity entity, ConstView event, std::uint32_t targets,
                               std::uint32_t client) {
  const auto network = [&world = outbox_->world] {
    return world.Handles(LoadReason::kReplicate).Get<detail::NetworkOutbox>();
  };
  if (network() == nullptr) return;
  // As a command, it takes its turn in an order that does not depend on threads.
  outbox_->command_api.Defer([=, copy = Value(event)](World& /*world*/) mutable {
    if (detail::NetworkOutbox* outbox = network()) {
      outbox->events.push_back({entity, targets, client, std::move(copy)});
    }
  });
}

detail::EventSegment* EventManager::Open(const TypeInfo& type, std::uint32_t targets,
                                         EventTiming timing) {
  return outbox_->Open(type, targets, timing);
}

}  // namespace warren
