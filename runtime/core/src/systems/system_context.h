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
  /// Makes a call of the system's on the world's own thread, under its rule and as the zone that
  /// `describe` gives.
  template <class Describe, class Call>
  WARREN_GNU(always_inline)
  void Obey(const SystemInstance& system, const Describe& describe, const Call& call) const {
    if (system.rule.drops_commands || context.IsProfiled()) [[unlikely]] {
      return ObeySlowly(system, describe(), call);
    }
    call();
    Absorb();
  }
  WARREN_GNU(cold)
  void ObeySlowly(const SystemInstance& system, const Zone& described,
                  FunctionRef<void()> call) const {
    const ZoneScope zone(context, [&] { return described; });
    queues.outbox.events.CloseUnlessFrom(&system.name);
    std::optional<Muzzle> muzzle;
    if (system.rule.drops_commands) muzzle.emplace(queues, Muzzle::Events::kKeep);
    call();
    muzzle.reset();
    Absorb();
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
