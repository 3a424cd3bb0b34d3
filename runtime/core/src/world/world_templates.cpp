// The calls of World that concern templates.

#include <algorithm>
#include <map>
#include <utility>

#include "spawning/merge.h"
#include "spawning/rebase.h"
#include "spawning/spawn.h"
#include "warren/platform/files.h"
#include "world/world_state.h"

namespace warren {
namespace {

constexpr std::size_t kMaxVentBytes = std::size_t{1} << 30U;

}  // namespace

Result<Entity> World::SpawnEntityFromTemplate(std::string_view name, Entity parent,
                                              const Patch& parameters) {
  const Result<const detail::TemplateSlot*> slot = state_->templates.Find(name);
  if (!slot) return state_->Fail(slot);
  return detail::Spawn(*state_, *(*slot)->prefab, parent, parameters, {});
}

Result<Entity> World::SpawnEntityFromTemplate(const Patch& patch, Entity parent) {
  return detail::SpawnPatch(*state_, patch, parent, {});
}

Result<std::vector<Entity>> World::SpawnAll(std::string_view name, Entity parent) {
  const Result<Entity> first = SpawnEntityFromTemplate(name, parent);
  if (!first) return detail::ReportUnlessRead<Status>(*this, first);
  std::vector<Entity> spawned;
  for (const Entity entity : ChildRange(state_->storage.entities, *first, {}))
    spawned.push_back(entity);
  return spawned;
}

Status World::SetRootTemplate(std::string_view name) {
  const Result<const detail::TemplateSlot*> slot = state_->templates.Find(name);
  if (!slot) return state_->Fail(slot);
  if (!state_->CanChange(Root())) return state_->Refuse("SetRootTemplate", Root());
  return state_->Fail(detail::SpawnAsRoot(*state_, *(*slot)->prefab));
}

Status World::ApplyTemplateToEntity(std::string_view name, Entity entity) {
  const Result<const detail::TemplateSlot*> slot = state_->templates.Find(name);
  if (!slot) return state_->Fail(slot);
  if (!state_->CanChange(entity)) return state_->Refuse("ApplyTemplateToEntity", entity);
  return state_->Fail(detail::Merge(*state_, (*slot)->prefab->source, entity));
}

Status World::ApplyTemplateToEntity(const Patch& patch, Entity entity) {
  if (!state_->CanChange(entity)) return state_->Refuse("ApplyTemplateToEntity", entity);
  return state_->Fail(detail::Merge(*state_, {.patch = patch}, entity));
}

Status World::AddTemplate(Template compiled) {
  if (!state_->CanChange(Root())) return state_->Refuse("AddTemplate", Root());
  Result<std::unique_ptr<detail::Prefab>> prefab = state_->templates.Prepare(std::move(compiled));
  if (!prefab) return state_->Fail(prefab);
  const detail::Lineage::Succession succession = state_->templates.SuccessionTo(**prefab);
  state_->templates.Add(std::move(*prefab), succession);
  return {};
}

Status World::ReloadTemplates(std::vector<Template> compiled) {
  detail::WorldState& world = *state_;
  if (!world.CanChange(Root())) return world.Refuse("ReloadTemplates", Root());
  // Of two with one name, the later counts.
  std::map<std::string, std::shared_ptr<detail::Prefab>> prefabs;
  Status faults;
  for (Template& source : compiled) {
    const std::string name = source.name;
    Result<std::unique_ptr<detail::Prefab>> prefab = world.templates.Prepare(std::move(source));
    faults.Add(prefab);
    if (prefab) prefabs[name] = std::move(*prefab);
  }
  if (!faults) return world.Fail(faults);

  std::vector<detail::Rebase> rebases;
  std::map<std::string, detail::Lineage::Succession> successions;
  for (const auto& [name, prefab] : prefabs) {
    const auto& [old, match] = successions[name] = world.templates.SuccessionTo(*prefab);
    if (old == nullptr || old->nodes.empty() || prefab->nodes.empty()) continue;
    rebases.emplace_back(world, *old, *prefab, match, detail::Rebase::Occasion::kReload);
  }
  const Result<detail::Spawns> spawns = detail::FindSpawns(world, rebases);
  if (!spawns) return detail::ReportUnlessRead<Status>(*this, spawns);
  for (const auto& [name, prefab] : prefabs) world.templates.Add(prefab, successions[name]);
  std::vector<detail::Arrival> arrivals;
  for (const auto& [rebase, members] : *spawns) rebase->Apply(members, arrivals);
  // A replica's hooks must not spawn what its server's do.
  const auto replicas = std::stable_partition(
      arrivals.begin(), arrivals.end(),
      [&](const auto& each) { return !world.storage.entities.OriginOf(each.entity).IsReplica(); });
  world.exceptions.Hold([&] {
    world.lifecycle.Welcome({arrivals.begin(), replicas}, LoadReason::kReload);
  });
  world.lifecycle.Welcome({replicas, arrivals.end()}, LoadReason::kReplicate);
  return {};
}

TemplateOrigin World::OriginOf(Entity entity) const {
  if (!Exists(entity)) return {};
  const auto [prefab, node] = state_->templates.lineage.MeaningOf(
      state_->storage.entities.OriginOf(detail::IndexOf(entity)).key);
  return prefab != nullptr ? TemplateOrigin{prefab->source.name, node} : TemplateOrigin();
}

Status World::LoadTemplate(const std::string& path) {
  const Result<std::string> bytes = platform::ReadFile(path, kMaxVentBytes);
  if (!bytes) return state_->Fail(bytes);
  Result<Template> compiled =
      DecodeTemplate(*bytes, path, state_->options.limits.max_template_entities);
  if (!compiled) return state_->Fail(compiled);
  return AddTemplate(std::move(*compiled));
}

const void* World::ReadTemplate(std::string_view name, std::string_view path,
                                const TypeInfo& type) const {
  const detail::TemplateSlot* slot = state_->templates.TryFind(name);
  return slot != nullptr ? slot->prefab->Read(path, type) : nullptr;
}

}  // namespace warren
