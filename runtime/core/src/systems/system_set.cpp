#include "systems/system_set.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/errors.h"
#include "base/type_names.h"
#include "warren/text.h"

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

SystemSet::Instances SystemSet::Instantiate(const Lists& lists, Status& faults) const {
  std::map<std::string, std::vector<const SystemEntry*>> by_name;
  for (const auto& [module, list] : lists) {
    const SystemEntry* entry = list != nullptr ? list->first : nullptr;
    for (; entry != nullptr; entry = entry->next) {
      by_name[ClassNameOf(entry->signature)].push_back(entry);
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
    } else if (auto system = SystemInstance::Create(sources_, entry, name)) {
      instances.emplace_back(std::move(*system));
    } else {
      faults.Add(system);
    }
  }
  return instances;
}

void SystemSet::Load(std::span<const ModuleInfo* const> modules, Status& faults) {
  for (const ModuleInfo* module : modules) {
    if (module->linked != nullptr && !*module->linked) faults.Add(NotLinked(*module));
    lists_.emplace_back(module, module->systems);
  }
  Status found;
  systems_ = Instantiate(lists_, found);
  order_.emplace(PointersTo(systems_), found);
  faults_ = MessagesOf(found);
  faults.Add(found);
  Arrange();
}

Status SystemSet::Swap(const ModuleInfo& module, const SystemList& list) {
  Lists lists = lists_;
  for (auto& [owner, systems] : lists) {
    if (owner == &module) systems = &list;
  }
  Status found;
  Instances instances = Instantiate(lists, found);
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
    return fresh;
  }

  for (const auto& system : std::exchange(systems_, std::move(instances))) {
    if (system.use_count() > 1) continue;
    system->filters = {};
    system->signals.clear();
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

void SystemSet::Start() {
  Context& context = sources_.context;
  for (const SystemInstance* system : std::vector(in_order_)) {
    if (system->entry.on_world_start == nullptr || !started_.insert(system->name).second) continue;
    const Override sender(context.sender, &system->name);
    context.exceptions.Hold([&] { system->entry.on_world_start(context.api); });
  }
  context.exceptions.Rethrow();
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
    const auto other = choices_.stands_in_for.find(name);
    const bool stands_in =
        other != choices_.stands_in_for.end() && declared_place.contains(other->second);
    places.emplace(declared_place[stands_in ? other->second : name], last_place[name], i);
  }
  in_order_.clear();
  rules_of_.clear();
  for (const auto& [place, last, index] : places) {
    SystemInstance& system = *in_order_.emplace_back(systems_[index].get());
    system.category = systems_[rules_of_.emplace_back(sequence[place])]->entry.category;
    system.Adopt(decide_ ? decide_(system.Traits(sources_.storage)) : SystemRule(),
                 sources_.storage);
    system.enabled = IsEnabled(system) && system.rule.runs;
  }
  ++version_;
  FindFollowed();
}

void SystemSet::Enable(SystemInstance& system, bool enabled) {
  ++version_;
  system.enabled = enabled && system.rule.runs;
  if (enabled) {
    choices_.disabled.erase(system.name);
  } else {
    choices_.disabled.insert(system.name);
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
  choices_.stands_in_for[incoming->name] = systems_[rules]->name;
  incoming->category = outgoing->category;

  const auto from = static_cast<std::ptrdiff_t>(*new_place);
  const auto to = static_cast<std::ptrdiff_t>(*old_place - (*new_place < *old_place ? 1 : 0));
  in_order_.erase(in_order_.begin() + from);
  rules_of_.erase(rules_of_.begin() + from);
  in_order_.insert(in_order_.begin() + to, incoming);
  rules_of_.insert(rules_of_.begin() + to, rules);
  return {};
}

void SystemSet::SetRules(std::function<SystemRule(const SystemTraits&)> decide) {
  decide_ = std::move(decide);
  Arrange();
}

void SystemSet::Isolate(const SystemInstance* alone) {
  ++version_;
  for (SystemInstance* system : in_order_)
    system->enabled = alone != nullptr ? system == alone : IsEnabled(*system) && system->rule.runs;
}

void SystemSet::FindFollowed() {
  journal_version_ = sources_.storage.GetJournal().Version();
  for (const auto& system : systems_) {
    system->followed_outputs = system->matcher ? FollowedOutputs(*system->matcher) : 0;
  }
}

void SystemSet::Capture(Copy& copy) const {
  if (copy.choices != choices_) copy.choices = choices_;
  std::size_t count = 0;
  for (const auto& system : systems_) {
    if (system->filters == decltype(system->filters)()) continue;
    if (count == copy.filtered.size()) copy.filtered.emplace_back();
    Copy::Filtered& saved = copy.filtered[count++];
    saved.entry = &system->entry;
    for (std::size_t phase = 0; phase < kPhaseCount; ++phase) {
      if (system->filters[phase]) system->filters[phase]->Capture(saved.backlogs[phase]);
    }
  }
  copy.filtered.resize(count);
}

void SystemSet::Choose(const Choices& choices) {
  if (choices_ == choices) return;
  choices_ = choices;
  Arrange();
}

void SystemSet::Restore(const Copy& copy) {
  Choose(copy.choices);
  for (const auto& system : systems_) {
    for (std::size_t phase = 0; phase < kPhaseCount; ++phase) {
      if (!system->filters[phase]) continue;
      const auto saved =
          std::find_if(copy.filtered.begin(), copy.filtered.end(),
                       [&](const Copy::Filtered& each) { return each.entry == &system->entry; });
      system->filters[phase]->Restore(saved != copy.filtered.end() ? &saved->backlogs[phase]
                                                                   : nullptr);
    }
  }
}

}  // namespace warren::detail
