#include "systems/system_set.h"

#include <algorithm>
#include <map>
#include <utility>

#include "warren/detail/text.h"
#include "world/errors.h"

namespace warren::detail {
namespace {

Diagnostic DuplicateSystem(const std::string& name, const SystemEntry& entry,
                           std::string_view other_file) {
  return At({.file = std::string(entry.file), .line = entry.line},
            Error(Code::kDuplicateSystem, "a second system called ", name, " is declared in ",
                  other_file, ", so neither runs; rename one, or give it a namespace"));
}

/// Whether `a` requires something that `b` excludes, so that no entity matches both.
bool Excludes(const SystemInstance& b, const SystemInstance& a) {
  for (const Term& required : a.matcher->Terms()) {
    if (required.spec.role != Role::kRequired) continue;
    for (const Term& excluded : b.matcher->Terms()) {
      if (excluded.spec.role != Role::kExcluded || excluded.store != required.store) continue;
      const Source from = required.spec.source;
      if (excluded.spec.source == from && excluded.marker == required.marker) return true;
      if (excluded.spec.source == Source::kSelfOrParents) return true;
      if (excluded.spec.source == Source::kParents && from == Source::kParentWith) return true;
      if (excluded.spec.source == Source::kUnder && from == Source::kSelf) return true;
    }
  }
  return false;
}

/// Whether the system reaches the component on any entity but those that it matches.
bool ReachesBeyond(const SystemInstance& system, ComponentId component) {
  const auto mentions = [&](const Matcher& matcher, bool own_terms_count) {
    return std::any_of(matcher.Terms().begin(), matcher.Terms().end(), [&](const Term& term) {
      const bool own = term.IsComponent() && term.spec.source == Source::kSelf;
      return term.store != nullptr && term.store->id == component && (own_terms_count || !own);
    });
  };
  return mentions(*system.matcher, false) ||
         (system.root_matcher && mentions(*system.root_matcher, true)) ||
         std::any_of(system.queries.begin(), system.queries.end(),
                     [&](const auto& query) { return mentions(*query, true); });
}

/// Whether their order decides anything: they run in one phase, or handle one event.
bool Meet(const SystemInstance& a, const SystemInstance& b) {
  for (const Phase phase : {kRunPhase, kLatePhase, kGpuPhase}) {
    if (a.RunsIn(phase) && b.RunsIn(phase)) return true;
  }
  for (const auto& [x, y] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const auto* entry = x->entry.system_class->handlers; entry != nullptr;
         entry = entry->next) {
      if (y->HandlerOf(nullptr) != nullptr) return true;
      for (const TypeInfo* event = entry->event; event != nullptr; event = event->base) {
        if (y->HandlerOf(event) != nullptr) return true;
      }
    }
  }
  return false;
}

}  // namespace

Result<std::size_t> FindSystem(std::span<SystemInstance* const> systems, std::string_view name) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < systems.size(); ++i) {
    if (systems[i]->name == name) return i;
    if (AnswersTo(*systems[i], name)) found.push_back(i);
  }
  if (found.size() == 1) return found.front();
  if (found.empty()) {
    std::vector<std::string_view> names;
    for (const SystemInstance* system : systems) {
      const std::string_view full = system->name;
      names.push_back(full);
      names.push_back(full.substr(full.rfind(':') + 1));
    }
    return Error(Code::kUnknownSystem, "this world has no system called '", name, "'",
                 DidYouMean(name, names));
  }
  std::string candidates;
  for (const std::size_t i : found)
    candidates += (candidates.empty() ? "" : ", ") + systems[i]->name;
  return Error(Code::kUnknownSystem, "'", name, "' could be any of the systems ", candidates,
               "; give its namespace");
}

void SystemSet::Load(WorldState& world, std::span<const ModuleInfo* const> modules,
                     Status& faults) {
  std::map<std::string, std::vector<const SystemEntry*>> by_name;
  for (const ModuleInfo* module : modules) {
    const SystemEntry* entry = module->systems != nullptr ? module->systems->first : nullptr;
    for (; entry != nullptr; entry = entry->next) {
      by_name[SystemNameOf(entry->signature)].push_back(entry);
    }
  }
  std::vector<SystemInstance*> sorted;
  for (const auto& [name, entries] : by_name) {
    const SystemEntry& entry = *entries.front();
    const SystemClass& linked = *entry.system_class;
    if (entries.size() > 1) {
      faults.Add(DuplicateSystem(name, entry, entries.back()->file));
    } else if (!linked.second_file.empty() && linked.second_file != linked.first_file) {
      faults.Add(DuplicateSystem(
          name, entry, entry.file == linked.first_file ? linked.second_file : linked.first_file));
    } else if (auto system = SystemInstance::Create(world, entry, name)) {
      sorted.push_back(systems_.emplace_back(std::move(*system)).get());
    } else {
      faults.Add(system);
    }
  }
  rules_of_ = order_.emplace(sorted, faults).Sequence();
  for (const std::size_t index : rules_of_) in_order_.push_back(sorted[index]);
  UpdateWatchedOutputs();
}

void SystemSet::Consider(Table& table) const {
  for (const auto& system : systems_) system->Consider(table);
}

Status SystemSet::SetEnabled(std::string_view name, bool enabled) {
  Result<std::size_t> place = FindSystem(in_order_, name);
  if (place) in_order_[*place]->enabled = enabled;
  return place;
}

Status SystemSet::Replace(std::string_view name, std::string_view replacement) {
  Result<std::size_t> old_place = FindSystem(in_order_, name);
  if (!old_place) return old_place;
  Result<std::size_t> new_place = FindSystem(in_order_, replacement);
  if (!new_place) return new_place;
  SystemInstance* outgoing = in_order_[*old_place];
  SystemInstance* incoming = in_order_[*new_place];
  const std::size_t rules = rules_of_[*old_place];
  outgoing->enabled = false;
  incoming->enabled = true;
  incoming->category = outgoing->category;

  const auto from = static_cast<std::ptrdiff_t>(*new_place);
  const auto to = static_cast<std::ptrdiff_t>(*old_place - (*new_place < *old_place ? 1 : 0));
  in_order_.erase(in_order_.begin() + from);
  rules_of_.erase(rules_of_.begin() + from);
  in_order_.insert(in_order_.begin() + to, incoming);
  rules_of_.insert(rules_of_.begin() + to, rules);
  return {};
}

void SystemSet::UpdateWatchedOutputs() const {
  for (const auto& system : systems_) {
    system->watched_outputs = 0;
    system->single_rows = false;
    if (!system->matcher) continue;
    const std::span<const Term> terms = system->matcher->Terms();
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (!terms[i].spec.output || terms[i].store == nullptr) continue;
      const ComponentStore& store = *terms[i].store;
      if (store.tracked || store.changes_observed) system->watched_outputs |= std::uint64_t{1} << i;
      system->single_rows = system->single_rows || store.changes_observed;
    }
  }
}

std::vector<Ambiguity> SystemSet::Ambiguities(const ComponentRegistry& components) const {
  std::vector<Ambiguity> pairs;
  for (std::size_t i = 0; i < in_order_.size(); ++i) {
    const SystemInstance& a = *in_order_[i];
    for (std::size_t j = i + 1; j < in_order_.size() && in_order_[j]->category == a.category; ++j) {
      const SystemInstance& b = *in_order_[j];
      if (!a.enabled || !b.enabled || !Meet(a, b)) continue;
      const bool apart = a.matcher && b.matcher && (Excludes(a, b) || Excludes(b, a));
      Ambiguity pair = {a.name, b.name, {}};
      for (const ComponentId component : ConflictsBetween(a, b)) {
        if (apart && !ReachesBeyond(a, component) && !ReachesBeyond(b, component)) continue;
        pair.components.emplace_back(components[component].type.Info().full_name);
      }
      if (!pair.components.empty() && !order_->Forces(rules_of_[i], rules_of_[j])) {
        pairs.push_back(std::move(pair));
      }
    }
  }
  return pairs;
}

}  // namespace warren::detail
