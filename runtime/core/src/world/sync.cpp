#include "world/sync.h"

#include <set>
#include <utility>

#include "world/override.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

bool AnyDue(const WorldState& world) { return world.delayed.AnyDue(world.time); }

/// Whether anything but destruction is left to do.
bool AnyQueued(const WorldState& world) {
  const Outbox& outbox = world.outbox;
  return !outbox.commands.Empty() || !outbox.events.Empty() || !outbox.delayed_events.Empty() ||
         !outbox.changes.empty() || !world.initializers.Empty() || world.lifetimes.AnyHidden() ||
         AnyDue(world);
}

bool AnyDestroys(const WorldState& world) {
  return !world.outbox.destroys.empty() || world.destruction.AnyRequested();
}

void ApplyCommands(WorldState& world) {
  CommandQueue commands(world.pool);
  commands.Take(world.outbox.commands);
  for (Command* command = commands.First(); command != nullptr && !world.Overflowing();
       command = command->next) {
    const Override sender(world.outbox.sender, command->sender);
    const auto finish = std::exchange(command->finish, nullptr);
    if (!world.exceptions.Hold([&] { finish(command->action, &world.api); })) {
      finish(command->action, nullptr);  // It threw before it was destroyed.
    }
  }
  if (world.Overflowing()) world.outbox.commands.Take(commands);  // To be named, and dropped.
}

void FileDelayedEvents(WorldState& world) {
  EventQueue& queue = world.outbox.delayed_events;
  queue.ForEach([&](const EventSegment& segment, Entity target, ConstView event) {
    world.delayed.Add(segment.due, {target, segment.targets, segment.lifetime, Value(event)});
  });
  queue.Clear();
}

void DeliverEvents(WorldState& world) {
  EventQueue events(world.pool);
  events.Take(world.initializers);
  events.Take(world.outbox.events);
  FileDelayedEvents(world);
  if (!events.Empty() || AnyDue(world)) world.new_matrices.Draft();
  world.dispatcher.Deliver(events);
  if (world.Overflowing()) world.outbox.events.Take(events);  // To be named, and dropped.
  while (AnyDue(world) && !world.Overflowing()) {
    DelayedEvent due = world.delayed.TakeFirst();
    // Its target may well have died while it waited, so that is no fault.
    if (IsAddressed(world.storage.entities, due.target, due.targets)) {
      world.dispatcher.Deliver(due.event, due.target, due.targets, due.lifetime);
    }
  }
}

std::string DescribeQueued(const WorldState& world) {
  std::set<std::string> names;
  for (const EventQueue* queue : {&world.outbox.events, &world.initializers}) {
    for (const EventSegment* segment = queue->First(); segment != nullptr;
         segment = segment->next) {
      names.emplace(segment->type->full_name);
    }
  }
  for (const Command* command = world.outbox.commands.First(); command != nullptr;
       command = command->next) {
    names.insert(command->sender != nullptr ? "commands from " + *command->sender : "commands");
  }
  for (const EntityComponent& change : world.outbox.changes) {
    names.insert(Cat("changes to ", change.store->type.Info().full_name));
  }
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text.empty() ? "what was left" : text;
}

/// Ends a cascade. Destroys still happen, since they cannot go on for ever.
void DropCascade(WorldState& world) {
  const WorldLimits& limits = world.options.limits;
  world.Report(Error(Code::kCascade, "a cascade went past ",
                     world.Overflowing() ? Cat(limits.max_cascade_bytes, " bytes")
                                         : Cat(limits.max_cascade_generations, " generations"),
                     "; dropped ", DescribeQueued(world),
                     "; break the loop, delay an event, or raise the limit"),
               nullptr);
  world.lifetimes.DisableHidden();
  // These writes have happened, so an index or a replica must still hear of them.
  world.lifecycle.PublishChanges(world.outbox.changes);
  while (AnyDestroys(world)) {
    world.destruction.Request(world.outbox.destroys);
    world.destruction.DestroyRequested();
  }
  world.outbox.commands.Discard();
  world.outbox.events.Clear();
  world.outbox.changes.clear();
  world.initializers.Clear();
}

void Drain(WorldState& world) {
  const WorldLimits& limits = world.options.limits;
  const std::size_t used = world.pool.AcquiredBytes();
  const Override ceiling(world.queue_ceiling,
                         used + std::min(limits.max_cascade_bytes, SIZE_MAX - used));
  for (std::size_t round = 0; AnyQueued(world) || AnyDestroys(world); ++round) {
    if (round == limits.max_cascade_generations || world.Overflowing()) return DropCascade(world);
    world.lifetimes.DisableHidden();
    ApplyCommands(world);
    world.destruction.Request(world.outbox.destroys);
    // Hooks may have sent events to entities that their own commands have yet to create.
    if (!world.outbox.commands.Empty() && round + 1 < limits.max_cascade_generations) continue;
    world.storage.Refresh();
    DeliverEvents(world);
    world.lifecycle.PublishChanges(world.outbox.changes);
    // Destroying last lets a dying entity's events, and the commands that answer them, take effect.
    if (!AnyQueued(world)) world.destruction.DestroyRequested();
  }
}

}  // namespace

void Sync(WorldState& world) {
  if (AnyQueued(world) || AnyDestroys(world)) {
    Drain(world);
    world.destruction.ForgetDestroyed();
  }
  world.refused_outboxes.clear();
  world.new_matrices.Finish();
  world.lingering.Refresh();
  world.storage.Refresh();
}

void DeliverInitializers(WorldState& world) {
  if (world.initializers.Empty()) return;
  world.new_matrices.Draft();
  EventQueue events(world.pool);
  events.Take(world.initializers);
  world.dispatcher.Deliver(events);
}

}  // namespace warren::detail
