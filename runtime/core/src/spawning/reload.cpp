#include "spawning/reload.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "spawning/rebase.h"

namespace warren::detail {
namespace {

/// A node keeps its key through any number of edits.
NodeMatch MatchKeys(const Prefab& before, const Prefab& after) {
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  for (const Prefab::Node& node : after.nodes) numbers.emplace(node.key, numbers.size() + 1);
  NodeMatch match = {.successors = {0}};
  for (const Prefab::Node& node : before.nodes) match.successors.push_back(numbers[node.key]);
  return match;
}

/// `recalled` is `current` with its bygones.
NodeMatch MatchKnown(const Prefab& current, const Prefab& recalled, const Prefab& after,
                     const KnownEdit& edit) {
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  std::vector<bool> taken(after.nodes.size());
  for (std::size_t i = 0; i < std::min(current.nodes.size(), edit.nodes.size()); ++i) {
    if (edit.nodes[i] >= taken.size() || taken[edit.nodes[i]]) continue;
    taken[edit.nodes[i]] = true;
    numbers[current.nodes[i].key] = edit.nodes[i] + 1;
  }
  NodeMatch match = {.successors = {0}};
  for (const Prefab::Node& node : recalled.nodes) match.successors.push_back(numbers[node.key]);
  return match;
}

}  // namespace

Status Reloader::Run(std::vector<Template> compiled, const KnownEdit& edit) {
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

  std::vector<Replacement> replacements;
  replacements.reserve(prefabs.size());
  for (const auto& [name, prefab] : prefabs) {
    Lineage::Succession succession = templates_.SuccessionTo(*prefab);
    if (name == edit.name && succession.old != nullptr)
      succession.match =
          MatchKnown(*templates_.lineage.Current(name), *succession.old, *prefab, edit);
    replacements.push_back({prefab, std::move(succession)});
  }
  const auto adopt = [&] {
    UpdateBookmarks(replacements);
    for (const auto& [prefab, succession] : replacements) templates_.Add(prefab, succession);
  };
  return Carry(replacements, adopt, edit.adoptions);
}

void Reloader::UpdateBookmarks(std::span<const Replacement> replacements) {
  earlier_.emplace_back(std::exchange(now_, std::make_shared<Bookmark>()));
  std::erase_if(earlier_, [](const auto& bookmark) { return bookmark.expired(); });
  for (const auto& weak : earlier_) {
    const std::shared_ptr<Bookmark> bookmark = weak.lock();
    for (const auto& [prefab, succession] : replacements) {
      // A template that is new has no entities in a checkpoint, whatever becomes of it.
      if (bookmark) bookmark->try_emplace(prefab->name, succession.old);
    }
  }
}

void Reloader::CatchUp(const Bookmark& then) {
  std::vector<Replacement> replacements;
  for (const auto& [name, old] : then) {
    const std::shared_ptr<WorldPrefab> prefab = templates_.lineage.Current(name);
    if (old != nullptr) replacements.push_back({prefab, {old, MatchKeys(*old, *prefab)}});
  }
  if (replacements.empty()) return;
  editor_.context.exceptions.Hold([&] { Carry(replacements, [] {}); });
}

Status Reloader::Carry(std::span<const Replacement> replacements, FunctionRef<void()> adopt,
                       std::span<const Adoption> adoptions) {
  editor_.lasting.Resolve(Moment::kOpen);
  std::vector<Rebase> rebases;
  for (const auto& [prefab, succession] : replacements) {
    const auto& [old, match] = succession;
    if (old == nullptr || old->nodes.empty() || prefab->nodes.empty()) continue;
    rebases.emplace_back(editor_, templates_, *old, *prefab, match, Rebase::Occasion::kReload);
    for (const auto& [entity, origin] : adoptions) {
      if (origin.name == prefab->name && origin.node < prefab->nodes.size() &&
          editor_.storage.GetEntities().Exists(entity)) {
        rebases.back().Adopt(origin.spawn, static_cast<std::uint32_t>(origin.node + 1), entity);
      }
    }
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
