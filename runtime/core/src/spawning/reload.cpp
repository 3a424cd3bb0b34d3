#include "spawning/reload.h"

#include <algorithm>
#include <map>
#include <utility>

#include "spawning/rebase.h"

namespace warren::detail {

Reload::~Reload() {
  // One at a time, or a long list would use up the stack.
  while (next.use_count() == 1) next = std::exchange(next->next, nullptr);
}

Status Reloader::Run(std::vector<Template> compiled) {
  // Of two with one name, the later counts.
  std::map<std::string, std::shared_ptr<WorldPrefab>> prefabs;
  Status faults;
  for (Template& source : compiled) {
    const std::string name = source.name;
    Result<std::unique_ptr<WorldPrefab>> prefab = templates_.Prepare(std::move(source));
    faults.Add(prefab);
    if (prefab) prefabs[name] = std::move(*prefab);
  }
  if (!faults) return editor_.context.Fail(faults);

  std::vector<Reload::Replacement> replacements;
  replacements.reserve(prefabs.size());
  for (const auto& [name, prefab] : prefabs)
    replacements.push_back({prefab, templates_.SuccessionTo(*prefab)});
  return Carry(replacements, [&] {
    upcoming_->replacements = replacements;
    upcoming_->next = std::make_shared<Reload>();
    upcoming_ = std::shared_ptr(upcoming_->next);
    for (const auto& [prefab, succession] : replacements) templates_.Add(prefab, succession);
  });
}

void Reloader::CatchUp(const Reload& missed) {
  for (const Reload* reload = &missed; reload->next; reload = reload->next.get()) {
    editor_.context.exceptions.Hold([&] { Carry(reload->replacements, [] {}); });
  }
}

Status Reloader::Carry(const std::vector<Reload::Replacement>& replacements,
                       FunctionRef<void()> adopt) {
  std::vector<Rebase> rebases;
  for (const auto& [prefab, succession] : replacements) {
    const auto& [old, match] = succession;
    if (old == nullptr || old->nodes.empty() || prefab->nodes.empty()) continue;
    rebases.emplace_back(editor_, templates_, *old, *prefab, match, Rebase::Occasion::kReload);
  }
  const Result<Spawns> spawns = FindSpawns(editor_, rebases);
  if (!spawns) return ReportUnlessRead<Status>(editor_.context.api, spawns);
  adopt();
  std::vector<Arrival> arrivals;
  for (const auto& [rebase, members] : *spawns) rebase->Apply(members, arrivals);
  // The hooks of a spawn that a module keeps are told what they are told of its other changes.
  const auto kept = std::stable_partition(arrivals.begin(), arrivals.end(), [&](const auto& each) {
    return !IsKept(editor_.storage.GetEntities().OriginOf(each.entity));
  });
  editor_.context.exceptions.Hold([&] {
    editor_.hooks.Welcome({arrivals.begin(), kept}, LoadReason::kReload);
  });
  editor_.hooks.Welcome({kept, arrivals.end()}, templates_.lineage.keeper.reason);
  return {};
}

}  // namespace warren::detail
