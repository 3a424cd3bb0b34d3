#include "spawning/spawn.h"

#include <algorithm>
#include <set>

#include "lifecycle/editor.h"
#include "spawning/merge.h"
#include "spawning/patch_check.h"
#include "spawning/spawn_plan.h"
#include "spawning/template_values.h"

namespace warren::detail {
namespace {

SpawnPlan& PlanFor(Storage& storage, WorldPrefab& prefab, EntityIndex parent) {
  const std::uint32_t depth = storage.GetTables().Of(parent).depth;
  std::unique_ptr<SpawnPlan>& plan = prefab.plans[depth];
  if (!plan || !plan->IsCurrent(storage)) {
    plan = std::make_unique<SpawnPlan>(storage, prefab, depth);
  }
  return *plan;
}

bool HasHooks(const WorldPrefab& prefab) {
  return std::ranges::any_of(prefab.stores, &ComponentStore::IsFlagged);
}

void RunHooks(Editor& editor, const Prefab& prefab, std::span<const Entity> handles) {
  std::vector<Arrival>& arrivals = editor.hooks.NewArrivals();
  for (const std::uint32_t node : prefab.tops) {
    const EntityIndex top = IndexOf(handles[node + 1]);
    for (EntityIndex entity = top; entity != 0;
         entity = editor.storage.GetEntities().Next(entity, top)) {
      editor.hooks.Collect(entity, false, arrivals);
    }
  }
  editor.hooks.Welcome(arrivals, LoadReason::kSpawn);
}

void QueueEvents(Editor& editor, const Prefab& prefab, std::span<const Entity> handles) {
  for (std::size_t number = 1; number < handles.size(); ++number) {
    if (!editor.storage.GetEntities().Exists(handles[number]))
      continue;  // The parameters removed it.
    for (const Value& event : prefab.nodes[number - 1].events) {
      const View queued = editor.queues.initializers.Push(handles[number], event);
      BindReferences(queued, handles);
      editor.lasting.Bind(queued);
    }
  }
}

/// Fails if that many spawns would give two entities one lasting name.
Status CheckNames(Editor& editor, const WorldPrefab& prefab, std::size_t count) {
  const ComponentStore& names = editor.lasting.Store();
  if (count == 0 || std::ranges::count(prefab.stores, &names) == 0) return {};
  std::set<std::string_view> seen;
  for (const Prefab::Node& node : prefab.nodes) {
    const Prefab::Part* part = node.PartOf(names.type.Info());
    const std::string_view name =
        part != nullptr ? LastingNames::NameIn(part->instances.front().Data()) : "";
    if (!name.empty() &&
        (count > 1 || !seen.insert(name).second || !editor.lasting.CheckFree(name)))
      return InTemplate(prefab.source.name, LastingNames::Taken(name));
  }
  return {};
}

Status NotSpawnable(const Template& source) {
  return InTemplate(source.name,
                    Error(Code::kNotSpawnable,
                          source.patch.nodes.empty()
                              ? "it has no entity to spawn"
                              : "a ~Merge entry cannot be spawned; use ApplyTemplateToEntity"));
}

}  // namespace

Result<Entity> Spawner::Spawn(WorldPrefab& prefab, Entity parent, const Patch& parameters,
                              Entity reserved) {
  WARREN_HOST_CALL(editor_.context, kSpawn, .parent = parent, .other = reserved,
                   .name = prefab.source.name, .patch = &parameters);
  if (!editor_.context.CanChange(parent))
    return editor_.context.Refuse("SpawnEntityFromTemplate", parent);
  if (prefab.nodes.empty()) return editor_.context.Fail(NotSpawnable(prefab.source));
  if (!editor_.storage.HasRoomFor(prefab.nodes.size())) return editor_.context.RefuseMoreEntities();

  Storage& storage = editor_.storage;
  std::vector<Entity>& handles = handles_;
  handles.resize(prefab.nodes.size() + 1);
  handles[1] = reserved;
  const std::size_t first_new = reserved ? 2 : 1;
  storage.Allocate(handles.data() + first_new, handles.size() - first_new);
  const std::uint64_t earlier = storage.GetEntities().LastSerial();
  PlanFor(storage, prefab, IndexOf(parent))
      .Build(storage, prefab, IndexOf(parent), handles, templates_.lineage.NextSpawn());
  const auto undo = [&](const Status& failure) {
    const Editor::Unannounced scope(editor_, true);
    for (const std::uint32_t top : prefab.tops) {
      if (storage.GetEntities().Exists(handles[top + 1]))
        editor_.Destroy(IndexOf(handles[top + 1]));
    }
    return editor_.context.Fail(InTemplate(prefab.source.name, failure));
  };

  if (parameters.nodes.empty()) {
    if (const Status unique = editor_.lasting.CheckNewerThan(earlier); !unique) return undo(unique);
    editor_.lasting.Resolve(Moment::kOpen);
    if (prefab.has_events) QueueEvents(editor_, prefab, handles);
    if (HasHooks(prefab)) RunHooks(editor_, prefab, handles);
    return handles[1];
  }

  StagedPatch staged(editor_, names_, parameters, handles[1], StagedPatch::Target::kBeingSpawned);
  if (const Status status = staged.Stage({}); !status) return undo(status);
  staged.Commit();
  if (const Status unique = editor_.lasting.CheckNewerThan(earlier); !unique) return undo(unique);
  editor_.lasting.Resolve(Moment::kOpen);
  QueueEvents(editor_, prefab, handles);
  staged.QueueEvents();
  RunHooks(editor_, prefab, handles);
  return handles[1];
}

Result<std::vector<Entity>> Spawner::SpawnMany(WorldPrefab& prefab, Entity parent,
                                               std::size_t count) {
  WARREN_HOST_CALL(editor_.context, kSpawnMany, .parent = parent, .name = prefab.source.name,
                   .number = count);
  Storage& storage = editor_.storage;
  const std::size_t size = prefab.nodes.size();
  if (!editor_.context.CanChange(parent)) return editor_.context.Refuse("SpawnMany", parent);
  if (size == 0) return editor_.context.Fail(NotSpawnable(prefab.source));
  if (count > kMaxEntities / size || !storage.HasRoomFor(count * size))
    return editor_.context.RefuseMoreEntities();
  if (Status unique = CheckNames(editor_, prefab, count); !unique)
    return editor_.context.Fail(unique);

  // As many at once as stay in the processor's cache. A hook must not see the copies after its own.
  constexpr std::size_t kEntitiesAtOnce = 64;
  const bool has_hooks = HasHooks(prefab);
  const std::size_t at_once = has_hooks ? 1 : kEntitiesAtOnce / size + 1;
  std::vector<Entity> firsts;
  firsts.reserve(count);
  while (firsts.size() < count) {
    const std::size_t copies = std::min(at_once, count - firsts.size());
    handles_.assign(copies * (size + 1), {});
    for (std::size_t first = 1; first < handles_.size(); first += size + 1) {
      storage.Allocate(&handles_[first], size);
      firsts.push_back(handles_[first]);
    }
    PlanFor(storage, prefab, IndexOf(parent))
        .Build(storage, prefab, IndexOf(parent), handles_,
               templates_.lineage.NextSpawn(static_cast<std::uint32_t>(copies)));
    editor_.lasting.Resolve(Moment::kOpen);
    for (std::size_t first = 0; prefab.has_events && first < handles_.size(); first += size + 1)
      QueueEvents(editor_, prefab, std::span(handles_).subspan(first, size + 1));
    if (has_hooks) editor_.context.exceptions.Hold([&] { RunHooks(editor_, prefab, handles_); });
  }
  editor_.context.exceptions.Rethrow();
  return firsts;
}

Status Spawner::SpawnAsRoot(const WorldPrefab& prefab) {
  if (prefab.nodes.empty()) return NotSpawnable(prefab.source);
  const auto refuse = [&](const std::string& reason) {
    return InTemplate(prefab.source.name, Error(Code::kNotSpawnable, reason));
  };
  if (prefab.tops.size() > 1) {
    return refuse("the root's template has one entry; list the others as its Children");
  }
  if (const std::string taken = editor_.context.api.OriginOf(editor_.context.api.Root()).name;
      !taken.empty()) {
    return refuse(Cat("the root already has the template '", taken, "'"));
  }
  if (!editor_.storage.HasRoomFor(prefab.nodes.size() - 1))
    return editor_.context.RefuseMoreEntities();
  if (Status unique = CheckNames(editor_, prefab, 1); !unique) return unique;

  for (const Prefab::Part& part : prefab.nodes.front().parts) {
    const ComponentStore& store = StoreOf(editor_.storage, part);
    if (store.Find(kRootIndex) != nullptr) editor_.Remove(kRootIndex, store);
  }
  const Entities& entities = editor_.storage.GetEntities();
  std::vector<Entity> handles(prefab.nodes.size() + 1);
  handles[1] = entities.HandleOf(kRootIndex);
  editor_.storage.Allocate(handles.data() + 2, handles.size() - 2);
  const auto handle_of = [&](std::size_t number) { return handles[number]; };
  const std::uint32_t spawn = templates_.lineage.NextSpawn();
  std::vector<Arrival> arrivals;
  for (std::size_t number = 1; number < handles.size(); ++number) {
    const Prefab::Node& node = prefab.nodes[number - 1];
    const EntityIndex entity = IndexOf(handles[number]);
    if (number != 1) editor_.CreateBefore(IndexOf(handles[node.links.parent]), 0, handles[number]);
    editor_.storage.SetOrigin(entity, {node.key, spawn});
    for (const Prefab::Part& part : node.parts)
      PlacePart(editor_, entity, part, handle_of, arrivals);
  }
  editor_.lasting.Resolve(Moment::kOpen);
  QueueEvents(editor_, prefab, handles);
  editor_.hooks.Welcome(arrivals, LoadReason::kSpawn);
  return {};
}

Result<Entity> Spawner::SpawnPatch(const Patch& patch, Entity parent, Entity reserved) {
  WARREN_HOST_CALL(editor_.context, kSpawn, .parent = parent, .other = reserved, .patch = &patch);
  if (!editor_.context.CanChange(parent))
    return editor_.context.Refuse("SpawnEntityFromTemplate", parent);
  if (patch.nodes.empty() || patch.nodes.front().target != NodeTarget::kNew) {
    return Spawn(templates_.Bare(), parent, patch, reserved);
  }
  const Result<std::unique_ptr<WorldPrefab>> prefab =
      WorldPrefab::Compile(editor_, {.patch = patch});
  if (!prefab) return editor_.context.Fail(prefab);
  return Spawn(**prefab, parent, {}, reserved);
}

}  // namespace warren::detail
