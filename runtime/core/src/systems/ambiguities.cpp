// Finds the systems whose access conflicts, and which only their names put in order.

#include <algorithm>
#include <utility>

#include "systems/system_set.h"

namespace warren::detail {
namespace {

/// Whether `a` requires something that `b` excludes, so that no entity matches both.
bool Excludes(const SystemInstance& b, const SystemInstance& a) {
  for (const Term& required : a.matcher->Terms()) {
    if (required.spec.role != Role::kRequired) continue;
    for (const Term& excluded : b.matcher->Terms()) {
      if (excluded.spec.role != Role::kExcluded || excluded.store != required.store) continue;
      const Source from = required.spec.source;
      if (excluded.spec.source == from && excluded.marker == required.marker &&
          excluded.link == required.link && excluded.spec.onward == required.spec.onward)
        return true;
      if (IsRelation(from)) continue;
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
      if (term.link != nullptr && term.link->store.id == component) return true;
      return term.store != nullptr && term.store->id == component && (own_terms_count || !own);
    });
  };
  // A tree reads the names of all entities, which no term mentions.
  return system.tree != nullptr || mentions(*system.matcher, false) ||
         (system.root_matcher && mentions(*system.root_matcher, true)) ||
         std::any_of(system.queries.begin(), system.queries.end(),
                     [&](const auto& query) { return mentions(*query, true); });
}

/// Whether their order decides anything: they run in one phase, or handle one event or signal.
bool Meet(const SystemInstance& a, const SystemInstance& b) {
  for (const Phase phase : {kRunPhase, kLatePhase, kGpuPhase}) {
    if (a.RunsIn(phase) && b.RunsIn(phase)) return true;
  }
  for (const BoundSignal& bound : a.signals) {
    if (!bound.entry->addressed && b.HandlerOfSignal(bound.entry->signal) != nullptr) return true;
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

std::vector<Ambiguity> SystemSet::Ambiguities(const ComponentRegistry& components) const {
  std::vector<Ambiguity> pairs;
  for (std::size_t i = 0; i < in_order_.size(); ++i) {
    const SystemInstance& a = *in_order_[i];
    for (std::size_t j = i + 1; j < in_order_.size() && in_order_[j]->category == a.category; ++j) {
      const SystemInstance& b = *in_order_[j];
      if (!a.enabled || !b.enabled || !Meet(a, b)) continue;
      const bool apart = a.matcher && b.matcher && (Excludes(a, b) || Excludes(b, a));
      Ambiguity pair = {a.name, b.name, SharedServices(a, b)};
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
