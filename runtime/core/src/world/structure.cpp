#include "world/structure.h"

#include "world/world_state.h"

namespace warren::detail {
namespace {

/// For the calls that have no `Status` to return. The failure is unread, so the world reports it.
Entity Reported(const Status& /*failure*/) { return {}; }

Entity CreateBefore(WorldState& world, EntityIndex parent, EntityIndex before, Entity reserved) {
  if (!reserved) world.storage.entities.Allocate(&reserved, 1);
  world.storage.Create(reserved, parent, before);
  return reserved;
}

}  // namespace

Entity CreateEntity(WorldState& world, Entity parent, Entity reserved) {
  if (!world.CanChange(parent)) return Reported(world.Refuse("Create", parent));
  if (!world.HasRoomFor(1)) return Reported(world.RefuseMoreEntities());
  return CreateBefore(world, IndexOf(parent), 0, reserved);
}

Entity ResetEntity(WorldState& world, Entity entity, Entity reserved) {
  if (!world.CanChange(entity)) return Reported(world.Refuse("Reset", entity));
  if (IndexOf(entity) == kRootIndex) return Reported(world.Fail(RootIsFixed("Reset")));
  const Links links = world.storage.entities.LinksOf(IndexOf(entity));
  world.destruction.DestroyNow(IndexOf(entity));
  const Entity created = CreateBefore(world, links.parent, links.next, reserved);
  world.exceptions.Rethrow();
  return created;
}

void* PlaceInstance(WorldState& world, EntityIndex entity, ComponentStore& store, double expiry,
                    std::vector<Arrival>& arrivals) {
  std::size_t instance = 0;
  void* cell = store.type.IsMulti() ? store.Find(entity) : nullptr;
  if (cell == nullptr) {
    cell = world.storage.Attach(entity, store);
    if (store.type.IsMulti()) new (cell) MultiList();
  } else if (static_cast<MultiList*>(cell)->visible == 0) {
    // The list was hidden only because every instance was ignored.
    store.hidden.Erase(entity);
    ToggleComponent(world, entity, store, true);
    cell = store.Find(entity);
  }
  if (store.type.IsMulti()) {
    instance = store.type.InsertInstance(*static_cast<MultiList*>(cell), expiry);
    if (store.tracked) world.storage.MarkWritten(entity, store, world.storage.now);
  }
  if (expiry != kNever) world.lifetimes.Schedule({store.entities.HandleOf(entity), &store}, expiry);
  if (Lifecycle::IsHeard(store)) arrivals.push_back({entity, &store, instance});
  return store.type.Instance(cell, instance);
}

View PlaceCopy(WorldState& world, EntityIndex entity, ComponentStore& store, const void* value,
               std::vector<Arrival>& arrivals) {
  void* instance = PlaceInstance(world, entity, store, kNever, arrivals);
  store.type.CopyInstance(instance, value);
  return {store.type.Info(), instance};
}

bool PlaceIfAbsent(WorldState& world, EntityIndex entity, ComponentStore& store,
                   std::vector<Arrival>& arrivals) {
  if (store.Find(entity) != nullptr) return false;
  const TypeInfo& type = store.type.Info();
  PlaceCopy(world, entity, store, type.layout.defaults(type), arrivals);
  return true;
}

void PlaceNeeds(WorldState& world, EntityIndex entity, const ComponentStore& store,
                std::vector<Arrival>& arrivals) {
  for (ComponentStore* needed : store.needs) {
    const Entity handle = needed->entities.HandleOf(entity);
    if (world.lifetimes.IsRetired({handle, needed})) {
      world.lifetimes.Forget(handle, *needed);
      ToggleComponent(world, entity, *needed, true);
    }
    PlaceIfAbsent(world, entity, *needed, arrivals);
  }
}

void RemoveComponent(WorldState& world, EntityIndex entity, ComponentStore& store) {
  if (Lifecycle::IsHeard(store)) world.lifecycle.Dismiss(entity, store);
  world.lifetimes.Forget(store.entities.HandleOf(entity), store);
  if (store.has_kept_fields) world.kept.Forget(store.entities.HandleOf(entity), store);
  const ActivityScope destructors(world, Activity::kCallback);
  world.storage.Detach(entity, store);
}

void RemoveInstances(WorldState& world, EntityIndex entity, ComponentStore& store,
                     std::span<const std::size_t> indices) {
  void* cell = store.Find(entity);
  if (indices.size() == store.type.InstanceCount(cell))
    return RemoveComponent(world, entity, store);
  for (const std::size_t index : indices) world.lifecycle.Dismiss(entity, store, index);
  MultiList& list = *static_cast<MultiList*>(cell);
  const ActivityScope destructors(world, Activity::kCallback);
  store.type.EraseInstances(list, indices);
  if (store.tracked) world.storage.MarkWritten(entity, store, world.storage.now);
  if (list.visible == 0) ToggleComponent(world, entity, store, false);
}

void ToggleComponent(WorldState& world, EntityIndex entity, ComponentStore& store, bool enabled) {
  if ((store.FindEnabled(entity) != nullptr) == enabled) return;
  if (!enabled) world.lifecycle.Toggled(entity, store, false);
  world.storage.SetEnabled(entity, store, enabled);
  if (enabled) world.lifecycle.Toggled(entity, store, true);
}

}  // namespace warren::detail
