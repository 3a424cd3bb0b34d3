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
  if (!slot) return state_->context.Fail(slot);
  return state_->spawner.Spawn(*(*slot)->prefab, parent, parameters, {});
}

Result<Entity> World::SpawnEntityFromTemplate(const Patch& patch, Entity parent) {
  return state_->spawner.SpawnPatch(patch, parent, {});
}

Result<std::vector<Entity>> World::SpawnAll(std::string_view name, Entity parent) {
  const Result<Entity> first = SpawnEntityFromTemplate(name, parent);
  if (!first) return ReportUnlessRead<Status>(*this, first);
  std::vector<Entity> spawned;
  for (const Entity entity : ChildRange(state_->storage.GetEntities(), *first, {}))
    spawned.push_back(entity);
  return spawned;
}

Status World::SetRootTemplate(std::string_view name) {
  const Result<const detail::TemplateSlot*> slot = state_->templates.Find(name);
  if (!slot) return state_->context.Fail(slot);
  if (!state_->context.CanChange(Root())) return state_->context.Refuse("SetRootTemplate", Root());
  return state_->context.Fail(state_->spawner.SpawnAsRoot(*(*slot)->prefab));
}

Status World::ApplyTemplateToEntity(std::string_view name, Entity entity) {
  const Result<const detail::TemplateSlot*> slot = state_->templates.Find(name);
  if (!slot) return state_->context.Fail(slot);
  if (!state_->context.CanChange(entity))
    return state_->context.Refuse("ApplyTemplateToEntity", entity);
  return state_->context.Fail(
      detail::Merge(state_->editor, state_->names, (*slot)->prefab->source, entity));
}

Status World::ApplyTemplateToEntity(const Patch& patch, Entity entity) {
  if (!state_->context.CanChange(entity))
    return state_->context.Refuse("ApplyTemplateToEntity", entity);
  return state_->context.Fail(
      detail::Merge(state_->editor, state_->names, {.patch = patch}, entity));
}

Status World::AddTemplate(Template compiled) {
  if (!state_->context.CanChange(Root())) return state_->context.Refuse("AddTemplate", Root());
  Result<std::unique_ptr<detail::WorldPrefab>> prefab =
      state_->templates.Prepare(std::move(compiled));
  if (!prefab) return state_->context.Fail(prefab);
  const detail::Lineage::Succession succession = state_->templates.SuccessionTo(**prefab);
  state_->templates.Add(std::move(*prefab), succession);
  return {};
}

Status World::ReloadTemplates(std::vector<Template> compiled) {
  detail::WorldState& world = *state_;
  if (!world.context.CanChange(Root())) return world.context.Refuse("ReloadTemplates", Root());
  // Of two with one name, the later counts.
  std::map<std::string, std::shared_ptr<detail::WorldPrefab>> prefabs;
  Status faults;
  for (Template& source : compiled) {
    const std::string name = source.name;
    Result<std::unique_ptr<detail::WorldPrefab>> prefab =
        world.templates.Prepare(std::move(source));
    faults.Add(prefab);
    if (prefab) prefabs[name] = std::move(*prefab);
  }
  if (!faults) return world.context.Fail(faults);

  std::vector<detail::Rebase> rebases;
  std::map<std::string, detail::Lineage::Succession> successions;
  for (const auto& [name, prefab] : prefabs) {
    const auto& [old, match] = successions[name] = world.templates.SuccessionTo(*prefab);
    if (old == nullptr || old->nodes.empty() || prefab->nodes.empty()) continue;
    rebases.emplace_back(world.editor, world.templates, *old, *prefab, match,
                         detail::Rebase::Occasion::kReload);
  }
  const Result<detail::Spawns> spawns = detail::FindSpawns(world.editor, rebases);
  if (!spawns) return ReportUnlessRead<Status>(*this, spawns);
  for (const auto& [name, prefab] : prefabs) world.templates.Add(prefab, successions[name]);
  std::vector<detail::Arrival> arrivals;
  for (const auto& [rebase, members] : *spawns) rebase->Apply(members, arrivals);
  // The hooks of a spawn that a module keeps are told what they are told of its other changes.
  const auto kept = std::stable_partition(arrivals.begin(), arrivals.end(), [&](const auto& each) {
    return !IsKept(world.storage.GetEntities().OriginOf(each.entity));
  });
  world.context.exceptions.Hold([&] {
    world.editor.hooks.Welcome({arrivals.begin(), kept}, LoadReason::kReload);
  });
  world.editor.hooks.Welcome({kept, arrivals.end()}, world.templates.lineage.keeper.reason);
  return {};
}

TemplateOrigin World::OriginOf(Entity entity) const {
  if (!Exists(entity)) return {};
  const detail::Origin& origin = state_->storage.GetEntities().OriginOf(detail::IndexOf(entity));
  const auto [prefab, node] = state_->templates.lineage.MeaningOf(origin.key);
  return prefab != nullptr ? TemplateOrigin{prefab->source.name, node, origin.spawn}
                           : TemplateOrigin();
}

Status World::LoadTemplate(const std::string& path) {
  const Result<std::string> bytes = platform::ReadFile(path, kMaxVentBytes);
  if (!bytes) return state_->context.Fail(bytes);
  Result<Template> compiled =
      DecodeTemplate(*bytes, path, state_->context.options.limits.max_template_entities);
  if (!compiled) return state_->context.Fail(compiled);
  return AddTemplate(std::move(*compiled));
}

const void* World::ReadTemplate(std::string_view name, std::string_view path,
                                const TypeInfo& type) const {
  const detail::TemplateSlot* slot = state_->templates.TryFind(name);
  return slot != nullptr ? slot->prefab->Read(path, type) : nullptr;
}

}  // namespace warren
