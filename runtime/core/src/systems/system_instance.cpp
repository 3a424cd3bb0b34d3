#include "systems/system_instance.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "base/errors.h"
#include "base/type_names.h"
#include "queues/timed_events.h"

namespace warren::detail {
namespace {

void Insert(std::vector<ComponentId>& set, ComponentId component) {
  const auto place = std::lower_bound(set.begin(), set.end(), component);
  if (place == set.end() || *place != component) set.insert(place, component);
}

bool Overlap(const std::vector<ComponentId>& a, const std::vector<ComponentId>& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
}

/// Ties a system's term specs to a world.
class TermResolver {
 public:
  TermResolver(TermSources world, SystemInstance& system) : world_(world), system_(system) {}

  void Check(std::span<const TermSpec> specs, Status& faults) const {
    for (const TermSpec& spec : specs) {
      Check(spec.nested, faults);
      if (spec.role == Role::kLingering) continue;
      for (const TypeInfo* type : {spec.type, spec.marker, spec.link}) {
        if (type == nullptr || Store(type) != nullptr) continue;
        faults.Add(At(system_.Where(), UnknownType(*type)));
      }
      const ComponentStore* store = Store(spec.type);
      if (store != nullptr && store->type.Ops().stored_size != spec.stored_size) {
        faults.Add(At(system_.Where(), MisplacedRuntimeData(*spec.type)));
      }
    }
  }

  /// `elsewhere` says that the terms are matched against entities other than the current one.
  std::vector<Term> Resolve(std::span<const TermSpec> specs, bool elsewhere) {
    std::vector<Term> terms;
    for (const TermSpec& spec : specs) {
      Term& term = terms.emplace_back(Term{spec, Store(spec.type), Store(spec.marker)});
      if (spec.role == Role::kLookup) term.service = term.store;
      if (spec.role == Role::kLingering) term.service = &world_.lingering.IndexFor(*spec.type);
      if (spec.role == Role::kTemplates) term.service = &world_.context.api;
      if (spec.role == Role::kTree) term.service = ReachTree();
      if (spec.role == Role::kService)
        term.service = &world_.context.ServiceSlot(*spec.service_key);
      if (spec.role == Role::kRandom) term.service = system_.random = &world_.random;
      if (spec.role == Role::kService || spec.role == Role::kRandom ||
          spec.role == Role::kLingering)
        system_.services.push_back(spec);
      if (spec.link != nullptr) {
        term.link = world_.links.Find(spec.link->id, spec.link_field);
        system_.links = &world_.links;
      }
      if (spec.role == Role::kQuery) {
        auto query = std::make_unique<Matcher>(world_.storage, Resolve(spec.nested, true));
        term.service = system_.queries.emplace_back(std::move(query)).get();
      }
      if (term.store != nullptr) NoteAccess(term, elsewhere || spec.role == Role::kLookup);
    }
    return terms;
  }

  const std::vector<ComponentId>& ReadElsewhere() const { return read_elsewhere_; }
  const std::vector<ComponentId>& LinksFollowed() const { return links_followed_; }

 private:
  const ComponentStore* Store(const TypeInfo* type) const {
    return type != nullptr ? world_.storage.Find(type->id) : nullptr;
  }

  const TreeAccess* ReachTree() {
    if (system_.tree) return system_.tree.get();
    if (const ComponentStore* names = Store(world_.context.schema.Identifier())) {
      Insert(system_.reads, names->id);
      Insert(read_elsewhere_, names->id);
    }
    system_.tree =
        std::make_unique<TreeAccess>(TreeAccess{world_.context.api, world_.names, world_.lasting});
    return system_.tree.get();
  }

  void NoteAccess(const Term& term, bool elsewhere) {
    const ComponentId component = term.store->id;
    Insert(term.spec.output ? system_.writes : system_.reads, component);
    if (term.marker != nullptr) Insert(system_.reads, term.marker->id);
    if (term.link != nullptr) {
      const ComponentStore& link = term.link->store;
      Insert(system_.reads, link.id);
      Insert(links_followed_, link.id);
      if (elsewhere) Insert(read_elsewhere_, link.id);
    }
    if (term.spec.role == Role::kExcluded) return;
    if (elsewhere || term.link != nullptr) {
      Insert(read_elsewhere_, component);
    } else if (term.spec.source == Source::kChildren) {
      Insert(system_.gathered, component);
    } else if (term.spec.source != Source::kSelf) {
      Insert(system_.inherited, component);
    }
  }

  TermSources world_;
  SystemInstance& system_;
  std::vector<ComponentId> read_elsewhere_;
  std::vector<ComponentId> links_followed_;
};

bool HasFunction(const PhaseEntry& phase) {
  return phase.uniform != nullptr || phase.exclusive != nullptr;
}

void FilterChanges(SystemInstance& system) {
  if (!ChangeFilter::IsNeeded(*system.matcher)) return;
  for (const Phase phase : {kRunPhase, kLatePhase, kGpuPhase}) {
    if (system.entry.phases[phase].uniform == nullptr) continue;
    system.filters[phase] = std::make_unique<ChangeFilter>(*system.matcher);
    system.serial = system.serial || system.filters[phase]->GrowsInTurn();
  }
}

}  // namespace

Result<std::unique_ptr<SystemInstance>> SystemInstance::Create(TermSources world,
                                                               const SystemEntry& entry,
                                                               std::string name) {
  // NOLINTNEXTLINE(modernize-make-unique): clang 14 cannot make an aggregate so.
  std::unique_ptr<SystemInstance> system(new SystemInstance{entry, std::move(name)});
  TermResolver resolver(world, *system);
  std::vector<TermSpec> specs(entry.terms.begin(), entry.terms.end());
  specs.insert(specs.end(), entry.exclusions.begin(), entry.exclusions.end());
  Status faults;
  resolver.Check(specs, faults);
  resolver.Check(entry.root_terms, faults);
  for (const SignalEntry& signal : entry.signals) resolver.Check(signal.other_terms, faults);
  if (!faults) return faults;

  const bool per_entity =
      entry.system_class->handlers != nullptr ||
      std::any_of(entry.signals.begin(), entry.signals.end(),
                  [](const SignalEntry& signal) { return signal.kernel != nullptr; }) ||
      std::any_of(entry.phases.begin(), entry.phases.end(),
                  [](const PhaseEntry& phase) { return phase.uniform != nullptr; });
  if (per_entity) {
    system->matcher = std::make_unique<Matcher>(world.storage, resolver.Resolve(specs, false));
    if (Overlap(system->writes, system->inherited)) system->order = Order::kParentsFirst;
    if (Overlap(system->writes, system->gathered)) system->order = Order::kChildrenFirst;
    system->indivisible = Overlap(system->writes, resolver.ReadElsewhere()) ||
                          std::ranges::any_of(system->services, [](const TermSpec& spec) {
                            return spec.role == Role::kService && spec.output;
                          });
    FilterChanges(*system);
  }
  // Handlers run one at a time, so what these read does not make the system indivisible.
  for (const SignalEntry& signal : entry.signals) {
    if (signal.kernel == nullptr) continue;
    BoundSignal& bound = system->signals.emplace_back(BoundSignal{system.get(), &signal, nullptr});
    if (!signal.has_other) continue;
    auto other =
        std::make_unique<Matcher>(world.storage, resolver.Resolve(signal.other_terms, true));
    bound.other = system->queries.emplace_back(std::move(other)).get();
  }
  if (entry.begin_update != nullptr) {
    system->root_matcher =
        std::make_unique<Matcher>(world.storage, resolver.Resolve(entry.root_terms, true),
                                  [](const Table& table) { return table.depth == 0; });
  }
  system->relinks = Overlap(system->writes, resolver.LinksFollowed());
  const TypeInfo* identifier = world.context.schema.Identifier();
  if (system->tree && identifier != nullptr &&
      Overlap(system->writes, {world.storage.Find(identifier->id)->id})) {
    system->tree->search = Names::Search::kScan;
  }
  return system;
}

SystemTraits SystemInstance::Traits(const Storage& storage) const {
  const auto commands = [](const TermSpec& spec) { return spec.role == Role::kCommands; };
  SystemTraits traits = {.name = name,
                         .runs_on = entry.runs_on,
                         .exclusive = IsExclusive(),
                         .has_commands = std::ranges::any_of(entry.terms, commands) ||
                                         std::ranges::any_of(entry.root_terms, commands)};
  for (const ComponentId id : writes)
    traits.writes.push_back(&storage.Components()[id].type.Info());
  return traits;
}

void SystemInstance::Adopt(SystemRule new_rule, Storage& storage) {
  const bool same = new_rule.only_with == rule.only_with && new_rule.not_with == rule.not_with;
  rule = std::move(new_rule);
  if (same) return;
  const auto has = [&storage](const Table& table, const TypeInfo& type) {
    const ComponentStore* store = storage.Find(type.id);
    return store != nullptr && store->EnabledColumnIn(table.id) != nullptr;
  };
  const auto allows = [has, with = rule.only_with, without = rule.not_with](const Table& table) {
    return (with == nullptr || has(table, *with)) && (without == nullptr || !has(table, *without));
  };
  const auto remake = [&](std::unique_ptr<Matcher>& old, std::function<bool(const Table&)> filter) {
    std::vector<Term> terms(old->Terms().begin(), old->Terms().end());
    for (Term& term : terms) term.above_targets.clear();
    old = std::make_unique<Matcher>(storage, std::move(terms), std::move(filter));
  };
  if (root_matcher) {
    remake(root_matcher,
           [allows](const Table& table) { return table.depth == 0 && allows(table); });
  }
  if (!matcher) return;
  filters = {};
  remake(matcher, allows);
  FilterChanges(*this);
}

void SystemInstance::PrepareTerms(Matcher::Use use) const {
  if (random != nullptr) random->MakeRoom();
  if (links == nullptr) return;
  if (relinks) use = Matcher::Use::kCall;
  if (matcher) matcher->FollowLinks(*links, Moment::kSettled, use);
  if (root_matcher) root_matcher->FollowLinks(*links, Moment::kSettled, Matcher::Use::kCall);
  for (const auto& query : queries) query->FollowLinks(*links, Moment::kSettled, use);
}

bool SystemInstance::HasOnlyBeginUpdate() const {
  return std::none_of(entry.phases.begin(), entry.phases.end(), HasFunction);
}

bool SystemInstance::RunsIn(Phase phase) const {
  return HasFunction(entry.phases[phase]) || (root_matcher != nullptr && phase == BeginPhase());
}

Phase SystemInstance::BeginPhase() const {
  const bool only_late =
      !HasFunction(entry.phases[kRunPhase]) && HasFunction(entry.phases[kLatePhase]);
  return only_late ? kLatePhase : kRunPhase;
}

const HandlerEntry* SystemInstance::HandlerOf(const TypeInfo* event) const {
  const auto id_of = [](const TypeInfo* type) { return type != nullptr ? type->id : 0; };
  const HandlerEntry* handler = entry.system_class->handlers;
  while (handler != nullptr && id_of(handler->event) != id_of(event)) handler = handler->next;
  return handler;
}

const BoundSignal* SystemInstance::HandlerOfSignal(TypeId signal) const {
  for (const BoundSignal& bound : signals) {
    if (bound.entry->signal == signal) return &bound;
  }
  return nullptr;
}

std::uint64_t FollowedOutputs(const Matcher& matcher) {
  std::uint64_t followed = 0;
  const std::span<const Term> terms = matcher.Terms();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].spec.output && terms[i].store != nullptr &&
        terms[i].store->WriteFollowers() != 0) {
      followed |= std::uint64_t{1} << i;
    }
  }
  return followed;
}

SourceLocation SystemInstance::Where() const {
  return {.file = std::string(entry.file), .line = entry.line};
}

std::vector<ComponentId> ConflictsBetween(const SystemInstance& a, const SystemInstance& b) {
  std::vector<ComponentId> conflicts;
  const auto add = [&](const std::vector<ComponentId>& x, const std::vector<ComponentId>& y) {
    for (const ComponentId component : x) {
      if (std::binary_search(y.begin(), y.end(), component)) Insert(conflicts, component);
    }
  };
  add(a.writes, b.writes);
  add(a.writes, b.reads);
  add(b.writes, a.reads);
  return conflicts;
}

std::vector<std::string> SharedServices(const SystemInstance& a, const SystemInstance& b) {
  std::set<std::string> names;
  for (const TermSpec& own : a.services) {
    for (const TermSpec& other : b.services) {
      if (own.role != other.role || !(own.output || other.output)) continue;
      if (own.role == Role::kRandom) {
        names.insert("warren::Random");
      } else if (own.role == Role::kService) {
        if (*own.service_key == *other.service_key)
          names.insert(ClassNameOf(own.service_key->signature));
      } else if (IsOrExtends(*own.type, *other.type) || IsOrExtends(*other.type, *own.type)) {
        names.emplace(own.type->full_name);
      }
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace warren::detail
