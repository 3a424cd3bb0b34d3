#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "events/event_queue.h"
#include "storage/component_store.h"
#include "warren/commands.h"
#include "world/exceptions.h"

namespace warren::detail {

class Matcher;
class WorldState;

struct Command {
  Command* next = nullptr;
  /// Null once it has run.
  void (*finish)(void* action, World* world) = nullptr;
  void* action = nullptr;
  /// The system that asked, if one did.
  const std::string* sender = nullptr;
};

/// Deferred calls, in order.
class CommandQueue : public RecordQueue<Command> {
 public:
  using RecordQueue::RecordQueue;
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;
  ~CommandQueue() { Discard(); }

  /// Drops the commands that have not run.
  void Discard();
};

struct EntityComponent {
  Entity entity;
  ComponentStore* store;
};

/// What a call did to an output with `Erase` or `Ignore`.
struct Retirement {
  EntityComponent component;
  bool ignored;
};

/// Everything that systems, handlers and hooks leave for later. Each parallel task has its own, and
/// they are joined in visiting order, so the result does not depend on threads.
struct Outbox {
  Outbox(WorldState& owner, ChunkPool& pool);

  /// Moves everything in `other` to the end of this outbox.
  void Take(Outbox& other);
  EventSegment* Open(const TypeInfo& type, std::uint32_t targets, EventTiming timing);

  WorldState& world;
  /// The running system and its terms, or null.
  const std::string* sender = nullptr;
  const Matcher* matcher = nullptr;

  CommandQueue commands;
  EventQueue events;
  EventQueue delayed_events;
  std::vector<Entity> destroys;
  std::vector<Retirement> retirements;
  /// Writes to components that have an `on_change` observer.
  std::vector<EntityComponent> changes;
  Thrown thrown;

  Commands command_api;
  EventManager event_api;
  EventManagerHandle event_handle = {&event_api};
};

}  // namespace warren::detail
