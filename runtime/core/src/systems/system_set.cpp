#include "systems/system_set.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "systems/registration.h"
#include "warren/text.h"
#include "world/errors.h"

namespace warren::detail {
namespace {

Diagnostic DuplicateSystem(const std::string& name, const SystemEntry& entry,
                           std::string_view other_file) {
  return At({.file = std::string(entry.file), .line = entry.line},
            Error(Code::kDuplicateSystem, "a second system called ", name, " is declared in ",
                  other_file, ", so neither runs; rename one, or give it a namespace"));
}

Diagnostic NotLinked(const ModuleInfo& module) {
  return Error("W0429", "the systems of the module ", module.name,
               " are missing from this program; link its CMake target, or else its library as a "
               "whole archive");
}

std::vector<SystemInstance*> PointersTo(std::span<const std::shared_ptr<SystemInstance>> systems) {
  std::vector<SystemInstance*> pointers;
  for (const auto& system : systems) pointers.push_back(system.get());
  return pointers;
}

std::set<std::string> MessagesOf(const Status& faults) {
  std::set<std::string> messages;
  for (const Diagnostic& fault : faults.Diagnostics()) messages.insert(fault.message);
  return messages;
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

SystemSet::Instances SystemSet::Instantiate(WorldState& world, const Lists& lists,
                                            Status& faults) const {
  std::map<std::string, std::vector<const SystemEntry*>> by_name;
  for (const auto& [module, list] : lists) {
    const SystemEntry* entry = list != nullptr ? list->first : nullptr;
    for (; entry != nullptr; entry = entry->next) {
      by_name[SystemNameOf(entry->signature)].push_back(entry);
    }
  }
  std::map<const SystemEntry*, std::shared_ptr<SystemInstance>> present;
  for (const auto& system : systems_) present[&system->entry] = system;
  Instances instances;
  for (const auto& [name, entries] : by_name) {
    const SystemEntry& entry = *entries.front();
    const SystemClass& linked = *entry.system_class;
    if (entries.size() > 1) {
      faults.Add(DuplicateSystem(name, entry, entries.back()->file));
    } else if (!linked.second_file.empty() && linked.second_file != linked.first_file) {
      faults.Add(DuplicateSystem(
          name, entry, entry.file == linked.first_file ? linked.second_file : linked.first_file));
    } else if (present.contains(&entry)) {
      instances.push_back(present[&entry]);
    } else if (auto system = SystemInstance::Create(world, entry, name)) {
      instances.emplace_back(std::move(*system));
    } else {
      faults.Add(system);
    }
  }
  return instances;
}

void SystemSet::Load(WorldState& world, std::span<const ModuleInfo* const> modules,
                     Status& faults) {
  for (const ModuleInfo* module : modules) {
    if (module->linked != nullptr && !*module->linked) faults.Add(NotLinked(*module));
    lists_.emplace_back(module, module->systems);
  }
  Status found;
  systems_ = Instantiate(world, lists_, found);
  order_.emplace(PointersTo(systems_), found);
  faults_ = MessagesOf(found);
  faults.Add(found);
  Arrange();
}

Status SystemSet::Swap(WorldState& world, const ModuleInfo& module, const SystemList& list) {
  Lists lists = lists_;
  for (auto& [owner, systems] : lists) {
    if (owner == &module) systems = &list;
  }
  Status found;
  Instances instances = Instantiate(world, lists, found);
  // The order goes by declared categories, which `Replace` has overwritten.
  std::vector<int> categories;
  for (const auto& system : systems_) {
    categories.push_back(std::exchange(system->category, system->entry.category));
  }
  SystemOrder order(PointersTo(instances), found);
  Status fresh;
  for (const Diagnostic& fault : found.Diagnostics()) {
    if (!faults_.contains(fault.message)) fresh.Add(fault);
  }
  if (!fresh) {
    for (std::size_t i = 0; i < systems_.size(); ++i) systems_[i]->category = categories[i];
    UpdateWatchedOutputs();
    return fresh;
  }

  for (const auto& system : std::exchange(systems_, std::move(instances))) {
    if (system.use_count() > 1) continue;
    system->matcher.reset();
    system->root_matcher.reset();
    system->queries.clear();
    retired_.push_back(system);
  }
  lists_ = std::move(lists);
  order_ = std::move(order);
  faults_ = MessagesOf(found);
  Arrange();
  return fresh;
}

void SystemSet::Arrange() {
  const std::vector<std::size_t>& sequence = order_->Sequence();
  std::map<std::string_view, std::size_t> declared_place;
  for (std::size_t i = 0; i < sequence.size(); ++i) declared_place[systems_[sequence[i]]->name] = i;
  std::map<std::string_view, std::size_t> last_place;
  for (std::size_t i = 0; i < in_order_.size(); ++i) last_place[in_order_[i]->name] = i;

  // Systems that share a place keep the order that they had there.
  std::set<std::tuple<std::size_t, std::size_t, std::size_t>> places;
  for (std::size_t i = 0; i < systems_.size(); ++i) {
    const std::string& name = systems_[i]->name;
    const auto other = stands_in_for_.find(name);
    const bool stands_in = other != stands_in_for_.end() && declared_place.contains(other->second);
    places.emplace(declared_place[stands_in ? other->second : name], last_place[name], i);
  }
  in_order_.clear();
  rules_of_.clear();
  for (const auto& [place, last, index] : places) {
    SystemInstance& system = *in_order_.emplace_back(systems_[index].get());
    system.category = systems_[rules_of_.emplace_back(sequence[place])]->entry.category;
    system.enabled = !disabled_.contains(system.name);
  }
  UpdateWatchedOutputs();
}

void SystemSet::Consider(Table& table) const {
  for (const auto& system : systems_) system->Consider(table);
}

void SystemSet::Enable(SystemInstance& system, bool enabled) {
  system.enabled = enabled;
  if (enabled) {
    disabled_.erase(system.name);
  } else {
    disabled_.insert(system.name);
  }
}

Status SystemSet::SetEnabled(std::string_view name, bool enabled) {
  Result<std::size_t> place = FindSystem(in_order_, name);
  if (place) Enable(*in_order_[*place], enabled);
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
  Enable(*outgoing, false);
  Enable(*incoming, true);
  stands_in_for_[incoming->name] = systems_[rules]->name;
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

}  // namespace warren::detail
