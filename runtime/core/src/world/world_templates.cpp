// The calls of World that concern templates.

#include <utility>

#include "spawning/merge.h"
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

Result<std::vector<Entity>> World::SpawnMany(std::string_view name, Entity parent,
                                             std::size_t count) {
  const Result<const detail::TemplateSlot*> slot = state_->templates.Find(name);
  if (!slot) return state_->context.Fail(slot);
  return state_->spawner.SpawnMany(*(*slot)->prefab, parent, count);
}

Status World::SetRootTemplate(std::string_view name) {
  WARREN_HOST_CALL(state_->context, kSpawnAsRoot, .name = name);
  const Result<const detail::TemplateSlot*> slot = state_->templates.Find(name);
  if (!slot) return state_->context.Fail(slot);
  if (!state_->context.CanChange(Root())) return state_->context.Refuse("SetRootTemplate", Root());
  return state_->context.Fail(state_->spawner.SpawnAsRoot(*(*slot)->prefab));
}

Status World::ApplyTemplateToEntity(std::string_view name, Entity entity) {
  WARREN_HOST_CALL(state_->context, kMerge, .entity = entity, .name = name);
  const Result<const detail::TemplateSlot*> slot = state_->templates.Find(name);
  if (!slot) return state_->context.Fail(slot);
  if (!state_->context.CanChange(entity))
    return state_->context.Refuse("ApplyTemplateToEntity", entity);
  return state_->context.Fail(
      detail::Merge(state_->editor, state_->names, (*slot)->prefab->source, entity));
}

Status World::ApplyTemplateToEntity(const Patch& patch, Entity entity) {
  WARREN_HOST_CALL(state_->context, kMerge, .entity = entity, .patch = &patch);
  if (!state_->context.CanChange(entity))
    return state_->context.Refuse("ApplyTemplateToEntity", entity);
  return state_->context.Fail(
      detail::Merge(state_->editor, state_->names, {.patch = patch}, entity));
}

Status World::AddTemplate(Template compiled) {
  WARREN_HOST_CALL(state_->context, kAddTemplates, .templates = {&compiled, 1});
  if (!state_->context.CanChange(Root())) return state_->context.Refuse("AddTemplate", Root());
  Result<std::unique_ptr<detail::WorldPrefab>> prefab =
      state_->templates.Prepare(std::move(compiled));
  if (!prefab) return state_->context.Fail(prefab);
  const detail::Lineage::Succession succession = state_->templates.SuccessionTo(**prefab);
  state_->templates.Add(std::move(*prefab), succession);
  return {};
}

Status World::ReloadTemplates(std::vector<Template> compiled) {
  return ReloadEdited(*this, std::move(compiled), {});
}

Status ReloadEdited(World& world, std::vector<Template> compiled, const KnownEdit& edit) {
  detail::WorldState& state = detail::WorldState::Of(world);
  WARREN_HOST_CALL(state.context, kAddTemplates, .templates = compiled, .number = edit.nodes.size(),
                   .flag = true);
  if (!state.context.IsFree()) return state.context.Refuse("ReloadTemplates");
  return state.reloader.Run(std::move(compiled), edit);
}

TemplateOrigin Refreshed(const World& world, const TemplateOrigin& origin) {
  const detail::Lineage& lineage = detail::WorldState::Of(world).templates.lineage;
  const auto [prefab, node] = lineage.MeaningOf(origin.key < lineage.KeyCount() ? origin.key : 0);
  if (prefab == nullptr) return {};
  return {prefab->source.name, node, origin.spawn, origin.key};
}

TemplateOrigin World::OriginOf(Entity entity) const {
  if (!Exists(entity)) return {};
  const detail::Origin& origin = state_->storage.GetEntities().OriginOf(detail::IndexOf(entity));
  return Refreshed(*this, {.spawn = origin.spawn, .key = origin.key});
}

Status World::LoadTemplate(const std::string& path) {
  const Result<std::string> bytes = platform::ReadFile(path, kMaxVentBytes);
  if (!bytes) return state_->context.Fail(bytes);
  Result<Template> compiled =
      DecodeTemplate(*bytes, path, state_->context.options.limits.max_template_entities);
  if (!compiled) return state_->context.Fail(compiled);
  return AddTemplate(std::move(*compiled));
}

const void* detail::ReadTemplate(const World& world, std::string_view name, std::string_view path,
                                 const TypeInfo& type) {
  const TemplateSlot* slot = WorldState::Of(world).templates.TryFind(name);
  return slot != nullptr ? slot->prefab->Read(path, type) : nullptr;
}

}  // namespace warren
