#include "spawning/spawn.h"

#include <algorithm>

#include "spawning/merge.h"
#include "spawning/patch_check.h"
#include "spawning/spawn_plan.h"
#include "spawning/template_values.h"
#include "world/structure.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

SpawnPlan& PlanFor(Storage& storage, Prefab& prefab, EntityIndex parent) {
  const std::uint32_t depth = std::min(storage.tables.Of(parent).depth + 1, kDepthCap);
  std::unique_ptr<SpawnPlan>& plan = prefab.plans[depth];
  if (!plan || plan->link_version != storage.link_version) {
    plan = std::make_unique<SpawnPlan>(storage, prefab, depth);
  }
  return *plan;
}

void RunHooks(WorldState& world, const Prefab& prefab, std::span<const Entity> handles) {
  std::vector<Arrival>& arrivals = world.lifecycle.NewArrivals();
  for (const std::uint32_t node : prefab.tops) {
    const EntityIndex top = IndexOf(handles[node + 1]);
    for (EntityIndex entity = top; entity != 0; entity = world.storage.entities.Next(entity, top)) {
      world.lifecycle.Collect(entity, false, arrivals);
    }
  }
  world.lifecycle.Welcome(arrivals, LoadReason::kSpawn);
}

void QueueEvents(WorldState& world, const Prefab& prefab, std::span<const Entity> handles) {
  for (std::size_t number = 1; number < handles.size(); ++number) {
    if (!world.storage.entities.Exists(handles[number])) continue;  // The parameters removed it.
    for (const Value& event : prefab.nodes[number - 1].events) {
      BindReferences(world.initializers.Push(handles[number], event), handles);
    }
  }
}

Status NotSpawnable(const Template& source) {
  return InTemplate(source.name,
                    Error(Code::kNotSpawnable,
                          source.patch.nodes.empty()
                              ? "it has no entity to spawn"
                              : "a ~Merge entry cannot be spawned; use ApplyTemplateToEntity"));
}

}  // namespace

Result<Entity> Spawn(WorldState& world, Prefab& prefab, Entity parent, const Patch& parameters,
                     Entity reserved) {
  if (!world.CanChange(parent)) return world.Refuse("SpawnEntityFromTemplate", parent);
  if (prefab.nodes.empty()) return world.Fail(NotSpawnable(prefab.source));
  if (!world.HasRoomFor(prefab.nodes.size())) return world.RefuseMoreEntities();

  Storage& storage = world.storage;
  std::vector<Entity>& handles = world.templates.SpawnHandles();
  handles.resize(prefab.nodes.size() + 1);
  handles[1] = reserved;
  const std::size_t first_new = reserved ? 2 : 1;
  storage.entities.Allocate(handles.data() + first_new, handles.size() - first_new);
  PlanFor(storage, prefab, IndexOf(parent))
      .Build(storage, prefab, IndexOf(parent), handles, world.templates.lineage.NextSpawn());
  world.new_matrices.NoteSpawn(prefab.stores, std::span(handles).subspan(1));

  if (parameters.nodes.empty()) {
    if (prefab.has_events) QueueEvents(world, prefab, handles);
    if (std::any_of(prefab.stores.begin(), prefab.stores.end(),
                    [](const ComponentStore* store) { return Lifecycle::IsHeard(*store); })) {
      RunHooks(world, prefab, handles);
    }
    return handles[1];
  }

  StagedPatch staged(world, parameters, handles[1], StagedPatch::Target::kBeingSpawned);
  const Status status = staged.Stage({});
  if (!status) {
    for (const std::uint32_t top : prefab.tops) storage.Destroy(IndexOf(handles[top + 1]));
    return world.Fail(InTemplate(prefab.source.name, status));
  }
  staged.Commit();
  QueueEvents(world, prefab, handles);
  staged.QueueEvents();
  RunHooks(world, prefab, handles);
  return handles[1];
}

Status SpawnAsRoot(WorldState& world, const Prefab& prefab) {
  if (prefab.nodes.empty()) return NotSpawnable(prefab.source);
  const auto refuse = [&](const std::string& reason) {
    return InTemplate(prefab.source.name, Error(Code::kNotSpawnable, reason));
  };
  if (prefab.tops.size() > 1) {
    return refuse("the root's template has one entry; list the others as its Children");
  }
  if (const std::string taken = world.api.OriginOf(world.api.Root()).name; !taken.empty()) {
    return refuse(Cat("the root already has the template '", taken, "'"));
  }
  if (!world.HasRoomFor(prefab.nodes.size() - 1)) return world.RefuseMoreEntities();

  for (const Prefab::Part& part : prefab.nodes.front().parts) {
    if (part.store->Find(kRootIndex) != nullptr) RemoveComponent(world, kRootIndex, *part.store);
  }
  Entities& entities = world.storage.entities;
  std::vector<Entity> handles(prefab.nodes.size() + 1);
  handles[1] = entities.HandleOf(kRootIndex);
  entities.Allocate(handles.data() + 2, handles.size() - 2);
  const auto handle_of = [&](std::size_t number) { return handles[number]; };
  const std::uint32_t spawn = world.templates.lineage.NextSpawn();
  std::vector<Arrival> arrivals;
  for (std::size_t number = 1; number < handles.size(); ++number) {
    const Prefab::Node& node = prefab.nodes[number - 1];
    const EntityIndex entity = IndexOf(handles[number]);
    if (number != 1) world.storage.Create(handles[number], IndexOf(handles[node.links.parent]));
    entities.OriginOf(entity) = {node.key, spawn};
    for (const Prefab::Part& part : node.parts) PlacePart(world, entity, part, handle_of, arrivals);
  }
  QueueEvents(world, prefab, handles);
  world.lifecycle.Welcome(arrivals, LoadReason::kSpawn);
  return {};
}

Result<Entity> SpawnPatch(WorldState& world, const Patch& patch, Entity parent, Entity reserved) {
  if (!world.CanChange(parent)) return world.Refuse("SpawnEntityFromTemplate", parent);
  if (patch.nodes.empty() || patch.nodes.front().target != NodeTarget::kNew) {
    return Spawn(world, world.templates.Bare(), parent, patch, reserved);
  }
  const Result<std::unique_ptr<Prefab>> prefab = Prefab::Compile(world, {.patch = patch});
  if (!prefab) return world.Fail(prefab);
  return Spawn(world, **prefab, parent, {}, reserved);
}

}  // namespace warren::detail
