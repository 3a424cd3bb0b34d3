#include "systems/explain.h"

#include "base/errors.h"

namespace warren::detail {

std::vector<const Term*> ConditionsOf(const SystemInstance& system) {
  std::vector<const Term*> conditions;
  if (system.IsExclusive()) return conditions;
  for (const Term& term : (system.matcher ? system.matcher : system.root_matcher)->Terms()) {
    if (term.spec.role == Role::kRequired || term.spec.role == Role::kExcluded) {
      conditions.push_back(&term);
    }
  }
  return conditions;
}

namespace {

/// A lookup as a further template argument.
std::string SpellLookup(const Term& term, Source source) {
  const auto link = [&] { return Cat("<&", term.spec.link->name, "::", term.link->field->name); };
  switch (source) {
    case Source::kSelf:
      break;
    case Source::kParents:
      return ", FromParents";
    case Source::kSelfOrParents:
      return ", FromSelfOrParents";
    case Source::kParentWith:
      return Cat(", FromParentWith<", term.spec.marker->name, ">");
    case Source::kUnder:
      return Cat(", FromUnderCompInc<", term.spec.marker->name, ">");
    case Source::kRoot:
      return ", FromRoot";
    case Source::kChildren:
      return ", FromChildren";
    case Source::kLink:
      return Cat(", FromLink", link(), SpellLookup(term, term.spec.onward), ">");
    case Source::kReferrers:
      return Cat(", FromReferrers", link(), ">");
  }
  return {};
}

}  // namespace

std::string Spell(const Term& term) {
  const bool excluded = term.spec.role == Role::kExcluded;
  return Cat(excluded            ? "IfHas<"
             : term.spec.changed ? "Changed<"
                                 : "Required<",
             term.spec.type->name, SpellLookup(term, term.spec.source), ">");
}

namespace {

/// Empty when the system runs.
std::string WhyNot(const SystemInstance& system, EntityIndex entity) {
  if (!system.rule.runs) return system.rule.why;
  if (!system.enabled) return "the system is disabled";
  if (!system.matcher && (system.IsExclusive() || entity != kRootIndex)) {
    return "it runs once for the whole world";
  }
  for (const Term* condition : ConditionsOf(system)) {
    const Term& term = *condition;
    if (term.Accepts(Matcher::Find(term, nullptr, entity))) continue;
    if (term.spec.role == Role::kExcluded) return "excluded by " + Spell(term);
    const bool disabled = term.spec.source == Source::kSelf && term.store->Find(entity) != nullptr;
    return Spell(term) + (disabled ? " is disabled" : " finds nothing");
  }
  const Storage& storage = (system.matcher ? system.matcher : system.root_matcher)->GetStorage();
  const auto has = [&](const TypeInfo& type) {
    const ComponentStore* store = storage.Find(type.id);
    return store != nullptr && store->FindEnabled(entity) != nullptr;
  };
  const SystemRule& rule = system.rule;
  const bool barred = (rule.only_with != nullptr && !has(*rule.only_with)) ||
                      (rule.not_with != nullptr && has(*rule.not_with));
  return barred ? rule.why : std::string();
}

}  // namespace

std::vector<SystemVerdict> Explain(const SystemSet& systems, EntityIndex entity) {
  std::vector<SystemVerdict> verdicts;
  for (const SystemInstance* system : systems.InOrder()) {
    const std::string reason = WhyNot(*system, entity);
    verdicts.push_back({system->name, reason.empty(), reason.empty() ? "runs" : reason});
  }
  return verdicts;
}

}  // namespace warren::detail
