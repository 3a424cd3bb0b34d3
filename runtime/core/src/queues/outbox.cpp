#include "queues/outbox.h"

#include <algorithm>
#include <cmath>

#include "matching/matcher.h"
#include "warren/detail/kernel.h"
#include "warren/terms.h"

namespace warren {
namespace detail {
namespace {

template <class T>
void MoveToEnd(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), from.begin(), from.end());
  from.clear();
}

}  // namespace

void CommandQueue::Discard(Storage* storage) {
  for (Command* command = First(); command != nullptr; command = command->next) {
    if (command->ops == nullptr) continue;
    command->ops->finish(command->action, nullptr);
    if (storage != nullptr && command->reserved) storage->ReleaseIfUnused(command->reserved);
  }
  Clear();
}

void CommandQueue::Assign(const CommandQueue& other) {
  Discard(nullptr);
  for (const Command* command = other.First(); command != nullptr; command = command->next) {
    std::byte* action = nullptr;
    Command& copy = Push(command->ops->size, command->ops->alignment, action);
    command->ops->copy(action, command->action);
    copy = {nullptr, command->ops, action, nullptr, command->reserved, command->mark};
  }
}

Outbox::Outbox(Context& world, ChunkPool& pool, const Destruction& destroyed, Thread thread)
    : context(world),
      sender(thread == Thread::kWorlds ? world.sender : own_sender_),
      commands(pool),
      events(pool),
      delayed_events(pool),
      thrown(thread == Thread::kWorlds ? world.exceptions.Held() : own_thrown_),
      command_api(this),
      event_api(this, events.OpenSegment()),
      destruction_(destroyed) {}

void Outbox::Take(Outbox& other) {
  commands.Take(other.commands);
  events.Take(other.events);
  delayed_events.Take(other.delayed_events);
  MoveToEnd(destroys, other.destroys);
  MoveToEnd(retirements, other.retirements);
  MoveToEnd(thrown, other.thrown);
}

EventSegment* Outbox::Open(const TypeInfo& type, std::uint32_t targets, EventTiming timing) {
  if (!std::isfinite(timing.delay) || timing.delay < 0 || !(timing.lifetime >= 0)) {
    context.Report(Error(Code::kBadTime, "event ", type.full_name, " has a delay of ", timing.delay,
                         " and a lifetime of ", timing.lifetime,
                         "; give seconds that are not negative, and a finite delay"),
                   sender);
    return nullptr;
  }
  if (timing.delay != 0) {
    return &delayed_events.Open(type, targets, timing.lifetime, context.TimeAfter(timing.delay));
  }
  EventSegment& segment = events.Open(type, targets, timing.lifetime, 0);
  segment.epoch = destruction_.Epoch();
  segment.sender = sender;
  return &segment;
}

void NoteRetired(Outbox& outbox, std::size_t term, Entity entity, std::uint32_t marks) {
  outbox.retirements.push_back(
      {{entity, outbox.matcher->Terms()[term].store}, (marks & kIgnored) != 0});
}

void NoteWritten(Outbox& outbox, std::size_t term, Entity first, std::size_t count) {
  outbox.writes.push_back(
      {outbox.matcher->Terms()[term].store, IndexOf(first), static_cast<std::uint32_t>(count)});
}

void NoteWritten(Outbox& outbox, const void* store, Entity entity) {
  const auto* written = static_cast<const ComponentStore*>(store);
  if (written->WriteFollowers() != 0) outbox.writes.push_back({written, IndexOf(entity), 1});
}

void EndLingering(Outbox& outbox, const void* event, bool at_once) {
  outbox.endings.push_back({event, at_once});
}

float SecondsUntil(const Outbox& outbox, double time) {
  return static_cast<float>(std::max(time - outbox.context.time, 0.0));
}

void NoteThrown(Outbox& outbox) noexcept { outbox.thrown.push_back(std::current_exception()); }

}  // namespace detail

void* Commands::Allocate(const detail::CommandOps& ops, Entity reserved) {
  return Box().commands.Add(ops, Box().sender, reserved);
}

void EventManager::Queue(Entity entity, const Value& event, std::uint32_t targets,
                         EventTiming timing) {
  const Status known = outbox_->context.CheckEvent(event.Type());
  if (!known) return outbox_->context.Report(known, outbox_->sender);
  if (detail::EventSegment* segment = Open(event.Type(), targets, timing)) {
    detail::AppendCopy(*segment, entity, event);
  }
}

detail::EventSegment* EventManager::Open(const TypeInfo& type, std::uint32_t targets,
                                         EventTiming timing) {
  return outbox_->Open(type, targets, timing);
}

}  // namespace warren
