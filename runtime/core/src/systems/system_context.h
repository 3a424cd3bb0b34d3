#pragma once

#include "base/extensions.h"
#include "lifecycle/lifetimes.h"
#include "queues/muzzle.h"
#include "queues/queues.h"
#include "systems/system_set.h"
#include "warren/detail/compiler.h"

namespace warren::detail {

/// What it takes to call a system's functions and handlers. None of it changes a world's structure.
struct SystemContext {
  /// Makes a call of the system's on the world's own thread, under its rule.
  template <class Call>
  WARREN_GNU(always_inline)
  void Obey(const SystemInstance& system, const Call& call) const {
    if (!system.rule.drops_commands) [[likely]] {
      return call();
    }
    const Muzzle muzzle(queues, Muzzle::Events::kKeep);
    call();
  }
  /// Takes in what one call on the world's own thread has left in the outbox for now.
  void Absorb() const {
    Outbox& outbox = queues.outbox;
    if (!outbox.writes.empty()) outbox.RecordWrites(storage.GetJournal());
    if (!outbox.retirements.empty()) lifetimes.Retire(outbox.retirements);
    EndLingering(outbox);
  }
  void EndLingering(Outbox& outbox) const {
    if (!outbox.endings.empty()) queues.lingering.EndEarly(outbox.endings, context.time);
  }

  Context& context;
  Storage& storage;
  Queues& queues;
  Lifetimes& lifetimes;
  SystemSet& systems;
  Extensions& extensions;
};

}  // namespace warren::detail
