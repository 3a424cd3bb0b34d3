#pragma once

#include <cstdint>
#include <list>
#include <mutex>
#include <string_view>
#include <vector>

#include "queues/destruction.h"
#include "queues/outbox.h"
#include "queues/timed_events.h"
#include "warren/detail/compiler.h"

namespace warren::detail {

/// All that waits in a world: commands, events and destructions.
class Queues {
 public:
  /// It holds no pointer into the world.
  struct Copy {
    std::size_t Bytes() const;

    ChunkPool pool;
    CommandQueue commands{pool};
    EventQueue events{pool};
    EventQueue delayed_events{pool};
    EventQueue initializers{pool};
    std::vector<Entity> destroys;
    Destruction::Copy destruction;
    DelayedEvents delayed;
    std::vector<LingeringEvents::Record> lingering;
  };

  Queues(Context& context, Storage& storage);

  /// The outbox of code outside systems. Inside one, it reports the `call` and gives an outbox
  /// whose contents are dropped.
  Outbox& OutboxFor(std::string_view call, std::string_view fix) {
    return context_.CurrentActivity() != Activity::kSystem ? outbox : RefuseOutbox(call, fix);
  }
  void DropRefused() {
    if (!refused_.empty()) DropRefusedOutboxes();
  }
  /// Whether this sync point's handlers and hooks have queued more than the limit allows.
  bool Overflowing() const { return pool.AcquiredBytes() > ceiling; }
  /// Drops the commands that have not run. The handles that they reserved go stale.
  void DiscardCommands();
  /// Drops everything, and leaves those handles as they are.
  void Clear();

  /// Whether every command can be copied.
  bool CanCapture() const;
  void Capture(Copy& copy) const;
  /// The queues must be clear.
  void Restore(const Copy& copy);

  ChunkPool pool;
  Destruction destruction;
  Outbox outbox;
  /// The events of spawns and merges. They overtake the rest, which may be for the same entities.
  EventQueue initializers{pool};
  DelayedEvents delayed;
  LingeringEvents lingering;
  /// See `Overflowing`.
  std::size_t ceiling = SIZE_MAX;

 private:
  WARREN_GNU(cold) Outbox& RefuseOutbox(std::string_view call, std::string_view fix);
  void DropRefusedOutboxes();

  Context& context_;
  Storage& storage_;
  std::mutex refused_mutex_;
  std::list<Outbox> refused_;
};

}  // namespace warren::detail
