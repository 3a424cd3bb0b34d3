#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "matching/matcher.h"
#include "queues/destruction.h"
#include "queues/event_queue.h"
#include "queues/found_buffers.h"
#include "queues/timed_events.h"
#include "warren/commands.h"

namespace warren::detail {

struct Command {
  Command* next = nullptr;
  /// Null once it has run.
  const CommandOps* ops = nullptr;
  void* action = nullptr;
  /// The system that asked, if one did.
  const std::string* sender = nullptr;
  /// A handle that goes stale unless the command gives it an entity; or null.
  Entity reserved = {};
  /// What a `HostListener` knows it by, or 0.
  std::uint32_t mark = 0;
};

/// Deferred calls, in order.
class CommandQueue : public RecordQueue<Command> {
 public:
  using RecordQueue::RecordQueue;
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;
  ~CommandQueue() { Discard(nullptr); }

  /// Returns the memory for its action.
  void* Add(const CommandOps& ops, const std::string* sender, Entity reserved) {
    std::byte* action = nullptr;
    Command& command = Push(ops.size, ops.alignment, action);
    command = {nullptr, &ops, action, sender, reserved};
    return action;
  }
  /// Drops the commands that have not run, and releases their handles unless `storage` is null.
  void Discard(Storage* storage);
  /// Makes this a copy of a queue whose commands can all be copied, without their senders.
  void Assign(const CommandQueue& other);
};

struct EntityComponent {
  Entity entity;
  const ComponentStore* store;
};

/// What a call did to an output with `Erase` or `Ignore`.
struct Retirement {
  EntityComponent component;
  bool ignored;
};

/// Consecutive rows in which a system modified a component.
struct WrittenRows {
  const ComponentStore* store;
  EntityIndex first;
  std::uint32_t count;
};

/// Everything that systems, handlers and hooks leave for later. Each parallel task has its own, and
/// they are joined in visiting order, so the result does not depend on threads.
struct Outbox {
  /// That of the world's own thread shares its sender and its exceptions with the context.
  enum class Thread : bool { kWorlds, kAny };

  Outbox(Context& world, ChunkPool& pool, const Destruction& destroyed, Thread thread);

  /// Moves everything in `other` to the end of this outbox.
  void Take(Outbox& other);
  EventSegment* Open(const TypeInfo& type, std::uint32_t targets, EventTiming timing);
  /// Moves the writes to the journal, on the world's own thread and before any row moves.
  void RecordWrites(Journal& journal) {
    for (const WrittenRows& rows : writes) journal.NoteWrites(*rows.store, rows.first, rows.count);
    writes.clear();
  }

  Context& context;
  /// The running system and its terms, or null.
  const std::string*& sender;
  const Matcher* matcher = nullptr;

  CommandQueue commands;
  EventQueue events;
  EventQueue delayed_events;
  std::vector<Entity> destroys;
  std::vector<Retirement> retirements;
  std::vector<WrittenRows> writes;
  std::vector<LingeringEvents::Ending> endings;
  FoundBuffers found;
  Thrown& thrown;

  Commands command_api;
  EventManager event_api;
  EventManagerHandle event_handle = {&event_api};

 private:
  const Destruction& destruction_;
  const std::string* own_sender_ = nullptr;
  Thrown own_thrown_;
};

}  // namespace warren::detail
