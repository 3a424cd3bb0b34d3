#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "base/random_streams.h"
#include "matching/change_filter.h"
#include "matching/matcher.h"
#include "matching/visit_order.h"
#include "systems/tree_access.h"
#include "warren/detail/system_entry.h"
#include "warren/result.h"
#include "warren/system_rules.h"

namespace warren::detail {

class LingeringEvents;
struct SystemInstance;

/// One system's handler of one signal.
struct BoundSignal {
  const SystemInstance* system;
  const SignalEntry* entry;
  /// The other entity's terms, which are among the system's `queries`; or null.
  const Matcher* other;
};

/// What the terms of a world's systems are tied to.
struct TermSources {
  Storage& storage;
  LingeringEvents& lingering;
  Context& context;
  Names& names;
  LinkSet& links;
  LastingNames& lasting;
  RandomStreams& random;
};

/// One system in one world.
struct SystemInstance {
  /// Fails when the system uses a type that the world lacks or lays out differently.
  static Result<std::unique_ptr<SystemInstance>> Create(TermSources world, const SystemEntry& entry,
                                                        std::string name);

  bool IsExclusive() const { return matcher == nullptr && !HasOnlyBeginUpdate(); }
  bool HasOnlyBeginUpdate() const;
  /// Whether it has just been disabled, or no table can match it.
  bool IsIdle() const {
    return !enabled || (!root_matcher && (!matcher || !matcher->HasMatches()));
  }
  /// In place of the turn of one that is idle. What has changed is nothing to it, since whatever
  /// comes to match it later counts as changed.
  void Pass(Phase phase) const {
    if (filters[phase] && enabled) filters[phase]->End();
  }
  /// Readies its links and random streams. Call it on the world's own thread before any of the
  /// system's functions, once the writes so far are in the journal.
  void Prepare(Matcher::Use use) const {
    if (links != nullptr || random != nullptr) PrepareTerms(use);
  }
  void PrepareTerms(Matcher::Use use) const;
  /// Whether it has anything to call in the phase.
  bool RunsIn(Phase phase) const;
  /// The phase in which `BeginUpdate` runs.
  Phase BeginPhase() const;
  /// A null `event` asks for the handler of `AnyEvent`.
  const HandlerEntry* HandlerOf(const TypeInfo* event) const;
  /// Null when it does not handle the signal.
  const BoundSignal* HandlerOfSignal(TypeId signal) const;
  SystemTraits Traits(const Storage& storage) const;
  /// Makes its matchers anew if the rule changes which entities it visits.
  void Adopt(SystemRule new_rule, Storage& storage);
  /// Where it is declared, for diagnostics.
  SourceLocation Where() const;

  const SystemEntry& entry;
  /// With its namespaces, except anonymous ones.
  std::string name;
  int category = entry.category;
  /// False too while its rule says that it does not run.
  bool enabled = true;
  SystemRule rule = {};

  /// Inputs, outputs, then exclusions. Null when it has no `Inputs`.
  std::unique_ptr<Matcher> matcher = {};
  /// The terms of `BeginUpdate`, or null.
  std::unique_ptr<Matcher> root_matcher = {};
  std::vector<std::unique_ptr<Matcher>> queries = {};
  std::vector<BoundSignal> signals = {};
  /// For each function that visits entities, if it skips what has not changed.
  std::array<std::unique_ptr<ChangeFilter>, kPhaseCount> filters = {};

  /// Ascending. Exclusions and lookup markers count as reads.
  std::vector<ComponentId> reads = {};
  std::vector<ComponentId> writes = {};
  /// Its `Service`, `Random` and `Lingering` terms.
  std::vector<TermSpec> services = {};
  /// Each is null unless a term needs it.
  LinkSet* links = nullptr;
  RandomStreams* random = nullptr;
  /// Whether it writes a link that it follows.
  bool relinks = false;
  /// Null unless it has an `EntityTree`.
  std::unique_ptr<TreeAccess> tree = {};
  /// The components that its inputs read from ancestors.
  std::vector<ComponentId> inherited = {};
  /// Those that they read from children.
  std::vector<ComponentId> gathered = {};
  /// Parents or children go first if it writes what it reads from them.
  Order order = Order::kAny;
  /// Whether it runs alone, on the thread that calls `Update`.
  bool serial = entry.serial;
  /// Whether it writes a component that it reads on any other entity, or writes a service, so that
  /// it cannot be split.
  bool indivisible = false;
  /// `FollowedOutputs` of its matcher, as of `SystemSet::RefreshFollowed`.
  std::uint64_t followed_outputs = 0;

  /// Measured, to decide whether threads are worth their cost. Negative until then.
  std::array<double, kPhaseCount> seconds_per_row = {-1, -1, -1};
  std::vector<MatchRange> scratch = {};
};

/// A bit for each output whose writes the journal follows.
std::uint64_t FollowedOutputs(const Matcher& matcher);

/// The components that one system writes and the other reads or writes.
std::vector<ComponentId> ConflictsBetween(const SystemInstance& a, const SystemInstance& b);
/// The same for `services`, by name.
std::vector<std::string> SharedServices(const SystemInstance& a, const SystemInstance& b);

}  // namespace warren::detail
