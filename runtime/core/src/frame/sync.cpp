#include "frame/sync.h"

#include <set>
#include <utility>

#include "base/override.h"

namespace warren::detail {

bool SyncPoint::AnyQueued() const {
  const Outbox& outbox = queues_.outbox;
  return !outbox.commands.Empty() || !outbox.events.Empty() || !outbox.delayed_events.Empty() ||
         editor_.hooks.AnyChanges() || !queues_.initializers.Empty() ||
         editor_.lifetimes.AnyHidden() || AnyDue();
}

bool SyncPoint::AnyDestroys() const {
  return !queues_.outbox.destroys.empty() || queues_.destruction.AnyRequested();
}

inline void SyncPoint::Apply(Command& command) {
  HostListener* host = command.mark != 0 ? context_.host : nullptr;
  if (host != nullptr) host->BeginCommand(command.mark);
  const auto finish = std::exchange(command.ops, nullptr)->finish;
  if (!context_.exceptions.Hold([&] { finish(command.action, &context_.api); })) {
    finish(command.action, nullptr);  // It threw before it was destroyed.
  }
  if (host != nullptr) host->EndCommand();
  if (command.reserved) editor_.storage.ReleaseIfUnused(command.reserved);
}

void SyncPoint::ApplyCommands() {
  CommandQueue commands(queues_.pool);
  commands.Take(queues_.outbox.commands);
  Command* command = commands.First();
  while (command != nullptr && !queues_.Overflowing()) {
    const std::string* system = command->sender;
    const Override sender(queues_.outbox.sender, system);
    const ZoneScope zone(context_, [&] {
      return Zone{Zone::Kind::kCommands, system != nullptr ? *system : std::string_view(),
                  "Commands"};
    });
    do {
      Apply(*command);
      command = command->next;
    } while (command != nullptr && command->sender == system && !queues_.Overflowing());
  }
  if (queues_.Overflowing()) queues_.outbox.commands.Take(commands);  // To be named, and dropped.
}

void SyncPoint::FileDelayedEvents() {
  EventQueue& queue = queues_.outbox.delayed_events;
  queue.ForEach([&](const EventSegment& segment, Entity target, ConstView event) {
    queues_.delayed.Add(segment.due, {target, segment.targets, segment.lifetime, Value(event)});
  });
  queue.Clear();
}

void SyncPoint::DeliverEvents() {
  EventQueue events(queues_.pool);
  events.Take(queues_.initializers);
  events.Take(queues_.outbox.events);
  FileDelayedEvents();
  if (!events.Empty() || AnyDue()) {
    ++generation_;
    extensions_.Notify(&Extension::BeforeHandlers);
  }
  dispatcher_.Deliver(events);
  if (queues_.Overflowing()) queues_.outbox.events.Take(events);  // To be named, and dropped.
  while (AnyDue() && !queues_.Overflowing()) {
    DelayedEvent due = queues_.delayed.TakeFirst();
    // Its target may well have died while it waited, so that is no fault.
    if (IsAddressed(editor_.storage.GetEntities(), due.target, due.targets)) {
      dispatcher_.Deliver(due.event, due.target, due.targets, due.lifetime);
    }
  }
}

std::string SyncPoint::DescribeQueued() const {
  std::set<std::string> names;
  for (const EventQueue* queue : {&queues_.outbox.events, &queues_.initializers}) {
    for (const EventSegment* segment = queue->First(); segment != nullptr;
         segment = segment->next) {
      names.emplace(segment->type->full_name);
    }
  }
  for (const Command* command = queues_.outbox.commands.First(); command != nullptr;
       command = command->next) {
    names.insert(command->sender != nullptr ? "commands from " + *command->sender : "commands");
  }
  editor_.hooks.ForEachChangedType(
      [&](const TypeInfo& type) { names.insert(Cat("changes to ", type.full_name)); });
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text.empty() ? "what was left" : text;
}

/// Ends a cascade. Destroys still happen, since they cannot go on for ever.
void SyncPoint::DropCascade() {
  const WorldLimits& limits = context_.options.limits;
  context_.Report(
      Error(Code::kCascade, "a cascade went past ",
            queues_.Overflowing() ? Cat(limits.max_cascade_bytes, " bytes")
                                  : Cat(limits.max_cascade_generations, " generations"),
            "; dropped ", DescribeQueued(), "; break the loop, delay an event, or raise the limit"),
      nullptr);
  editor_.DisableHidden();
  // These writes have happened, so an observer must still hear of them.
  editor_.hooks.PublishChanges();
  do {
    queues_.destruction.Request(queues_.outbox.destroys);
    editor_.DestroyRequested();
    queues_.DiscardCommands();
    CleanUpLinks(editor_);
  } while (AnyDestroys());
  queues_.DiscardCommands();
  queues_.outbox.events.Clear();
  editor_.hooks.DropChanges();
  queues_.initializers.Clear();
}

void SyncPoint::Drain() {
  const WorldLimits& limits = context_.options.limits;
  const std::size_t used = queues_.pool.AcquiredBytes();
  const Override ceiling(queues_.ceiling,
                         used + std::min(limits.max_cascade_bytes, SIZE_MAX - used));
  const Override generation(generation_, std::size_t{0});
  for (std::size_t round = 0; AnyQueued() || AnyDestroys(); ++round) {
    if (round == limits.max_cascade_generations || queues_.Overflowing()) return DropCascade();
    editor_.DisableHidden();
    ApplyCommands();
    CleanUpLinks(editor_);
    queues_.destruction.Request(queues_.outbox.destroys);
    // Hooks may have sent events to entities that their own commands have yet to create.
    if (!queues_.outbox.commands.Empty() && round + 1 < limits.max_cascade_generations) continue;
    editor_.storage.Refresh();
    names_.Settle();
    DeliverEvents();
    editor_.hooks.PublishChanges();
    // Destroying last lets a dying entity's events, and the commands that answer them, take effect.
    if (AnyQueued()) continue;
    editor_.DestroyRequested();
    CleanUpLinks(editor_);
  }
}

void SyncPoint::Run() {
  const ZoneScope zone(context_, Zone::Kind::kUpkeep, "Sync point");
  // Commands go first, since they may be for an entity that a link is about to destroy.
  if (!AnyQueued()) CleanUpLinks(editor_);
  if (AnyQueued() || AnyDestroys()) {
    Drain();
    queues_.destruction.ForgetDestroyed();
  }
  queues_.DropRefused();
  names_.Settle();
  extensions_.Notify(&Extension::BeforeSystems);
  queues_.lingering.Refresh();
  editor_.storage.Refresh();
}

void SyncPoint::DeliverInitializers() {
  if (queues_.initializers.Empty()) return;
  extensions_.Notify(&Extension::BeforeHandlers);
  EventQueue events(queues_.pool);
  events.Take(queues_.initializers);
  dispatcher_.Deliver(events);
}

}  // namespace warren::detail
