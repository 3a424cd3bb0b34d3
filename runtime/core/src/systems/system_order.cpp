#include "systems/system_order.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/errors.h"
#include "systems/system_set.h"

namespace warren::detail {
namespace {

bool Contains(const std::vector<ComponentId>& set, ComponentId component) {
  return std::binary_search(set.begin(), set.end(), component);
}

/// Those that it reads from the relatives that it visits first.
const std::vector<ComponentId>& Passed(const SystemInstance& system, Order order) {
  return order == Order::kParentsFirst ? system.inherited : system.gathered;
}

/// Whether both write a component that `second` passes down or up the tree, and `first` does not.
bool Feeds(const SystemInstance& first, const SystemInstance& second) {
  return std::ranges::any_of(Passed(second, second.order), [&](ComponentId component) {
    return Contains(second.writes, component) && Contains(first.writes, component) &&
           !Contains(Passed(first, second.order), component);
  });
}

}  // namespace

bool AnswersTo(const SystemInstance& system, std::string_view name) {
  const std::string_view full = system.name;
  if (name.starts_with("::")) return full == name.substr(2);
  return full == name ||
         (full.ends_with(name) && full.substr(0, full.size() - name.size()).ends_with("::"));
}

SystemOrder::SystemOrder(std::span<SystemInstance* const> systems, Status& faults)
    : systems_(systems.begin(), systems.end()), successors_(systems.size()) {
  for (std::size_t i = 0; i < systems.size(); ++i) {
    for (const std::string_view name : systems[i]->entry.after) AddDeclared(i, name, true, faults);
    for (const std::string_view name : systems[i]->entry.before)
      AddDeclared(i, name, false, faults);
  }
  AddAncestorRule();
  Sort();
}

void SystemOrder::AddDeclared(std::size_t system, std::string_view other_name, bool after,
                              Status& faults) {
  const SourceLocation where = systems_[system]->Where();
  const Result<std::size_t> other = FindSystem(systems_, other_name);
  if (!other) {
    // It may belong to a module that this world does without.
    return faults.Add(AsWarning(At(where, other.Diagnostics().front())));
  }
  const std::size_t first = after ? *other : system;
  const std::size_t second = after ? system : *other;
  if (systems_[first]->category < systems_[second]->category) return;
  const std::string wanted = systems_[first]->name + " cannot run before " + systems_[second]->name;
  if (systems_[first]->category > systems_[second]->category) {
    return faults.Add(
        At(where, Error(Code::kImpossibleOrder, wanted,
                        ", whose category is earlier; change one of the categories")));
  }
  const std::vector<std::size_t> path = Path(second, first);
  if (path.empty()) return successors_[first].push_back(second);
  std::string cycle;
  for (const std::size_t step : path) cycle += systems_[step]->name + " -> ";
  faults.Add(At(where, Error(Code::kImpossibleOrder, wanted, ": that closes the cycle ", cycle,
                             systems_[second]->name, "; remove one RUN_AFTER or RUN_BEFORE")));
}

void SystemOrder::AddAncestorRule() {
  for (std::size_t second = 0; second < systems_.size(); ++second) {
    if (systems_[second]->order == Order::kAny) continue;
    for (std::size_t first = 0; first < systems_.size(); ++first) {
      if (systems_[first]->category == systems_[second]->category &&
          Feeds(*systems_[first], *systems_[second]) && !Forces(second, first)) {
        successors_[first].push_back(second);
      }
    }
  }
}

void SystemOrder::Sort() {
  std::vector<std::size_t> waiting(systems_.size());
  for (const auto& successors : successors_) {
    for (const std::size_t successor : successors) ++waiting[successor];
  }
  std::set<std::pair<int, std::size_t>> ready;
  for (std::size_t i = 0; i < systems_.size(); ++i) {
    if (waiting[i] == 0) ready.emplace(systems_[i]->category, i);
  }
  while (!ready.empty()) {
    const std::size_t next = ready.extract(ready.begin()).value().second;
    sequence_.push_back(next);
    for (const std::size_t successor : successors_[next]) {
      if (--waiting[successor] == 0) ready.emplace(systems_[successor]->category, successor);
    }
  }
}

std::vector<std::size_t> SystemOrder::Path(std::size_t from, std::size_t to) const {
  if (from != to && successors_[from].empty()) return {};
  const std::size_t unseen = systems_.size();
  std::vector<std::size_t> came_from(systems_.size(), unseen);
  std::vector<std::size_t> frontier = {from};
  came_from[from] = from;
  for (std::size_t i = 0; i < frontier.size(); ++i) {
    for (const std::size_t next : successors_[frontier[i]]) {
      if (came_from[next] != unseen) continue;
      came_from[next] = frontier[i];
      frontier.push_back(next);
    }
  }
  if (came_from[to] == unseen) return {};
  std::vector<std::size_t> path = {to};
  while (path.back() != from) path.push_back(came_from[path.back()]);
  std::reverse(path.begin(), path.end());
  return path;
}

}  // namespace warren::detail
