#include "lifecycle/editor.h"

#include "base/zones.h"

namespace warren::detail {
namespace {

/// For the calls that have no `Status` to return. The failure is unread, so the world reports it.
Entity Reported(const Status& /*failure*/) { return {}; }

}  // namespace

Entity Editor::CreateBefore(EntityIndex parent, EntityIndex before, Entity reserved) {
  if (!reserved) reserved = storage.Allocate();
  storage.Create(reserved, parent, before);
  return reserved;
}

Entity Editor::Create(Entity parent, Entity reserved) {
  WARREN_HOST_CALL(context, kCreate, .parent = parent, .other = reserved);
  if (!context.CanChange(parent)) return Reported(context.Refuse("Create", parent));
  if (!storage.HasRoomFor(1)) return Reported(context.RefuseMoreEntities());
  return CreateBefore(IndexOf(parent), 0, reserved);
}

Entity Editor::Create(Entity parent, Entity reserved, std::span<const NewComponent> components) {
  WARREN_HOST_CALL(context, kCreate, .parent = parent, .other = reserved, .components = components);
  if (!context.CanChange(parent)) return Reported(context.Refuse("Create", parent));
  if (!storage.HasRoomFor(1)) return Reported(context.RefuseMoreEntities());
  const auto comes_with_row = [](const TypeInfo& type) { return !type.sparse && !type.multi; };
  stores_.clear();
  bool simple = true;
  for (const auto& [type, value] : components) {
    const ComponentStore* store = storage.Find(type->id);
    if (store == nullptr) return Reported(context.Fail(UnknownType(*type)));
    if (store == &lasting.Store()) {
      if (Status free = lasting.CheckFree(LastingNames::NameIn(value)); !free)
        return Reported(context.Fail(free));
    }
    if (comes_with_row(*type)) stores_.push_back(store);
    simple = simple && comes_with_row(*type) && type->needs.empty() && !store->IsFlagged();
  }
  if (!reserved) reserved = storage.Allocate();
  storage.Create(reserved, IndexOf(parent), 0, stores_);
  const EntityIndex entity = IndexOf(reserved);
  const Location location = storage.GetEntities().LocationOf(entity);
  auto next = stores_.begin();
  for (const auto& [type, value] : components) {
    if (!comes_with_row(*type)) continue;
    const ComponentStore& store = **next++;
    store.type.MoveInstance(store.ColumnIn(location.Table())->At(location.Row()), value);
  }
  if (simple) return reserved;

  std::vector<Arrival>& arrivals = hooks.NewArrivals();
  for (const auto& [type, value] : components) {
    const ComponentStore& store = *storage.Find(type->id);
    if (!comes_with_row(*type)) {
      store.type.MoveInstance(PlaceInstance(entity, store, kNever, arrivals), value);
    } else if (store.IsFlagged()) {
      arrivals.push_back({entity, &store});
    }
  }
  for (const auto& [type, value] : components)
    PlaceNeeds(entity, *storage.Find(type->id), arrivals);
  hooks.Welcome(arrivals, LoadReason::kAdd);
  return reserved;
}

Entity Editor::Reset(Entity entity, Entity reserved) {
  WARREN_HOST_CALL(context, kReset, .entity = entity, .other = reserved);
  if (!context.CanChange(entity)) return Reported(context.Refuse("Reset", entity));
  if (IndexOf(entity) == kRootIndex) return Reported(context.Fail(RootIsFixed("Reset")));
  const Links place = storage.GetEntities().LinksOf(IndexOf(entity));
  Destroy(IndexOf(entity));
  const Entity created = CreateBefore(place.parent, place.next, reserved);
  context.exceptions.Rethrow();
  return created;
}

Status Editor::CheckMove(std::string_view call, Entity entity, Entity parent) const {
  if (IndexOf(entity) == kRootIndex) return RootIsFixed(call);
  if (storage.IsInSubtree(IndexOf(parent), IndexOf(entity))) return Cycle(call, entity == parent);
  return {};
}

void Editor::Destroy(EntityIndex top) {
  const std::span<const EntityIndex> subtree =
      storage.GetEntities().HasChildren(top) ? storage.ListSubtree(top) : std::span(&top, 1);
  if (!unannounced_) hooks.Dismiss(subtree);
  lasting.Release(subtree, unannounced_);
  if (!queues.outbox.events.Empty() || !queues.initializers.Empty()) {
    queues.destruction.Remember(subtree);
    queues.outbox.events.Close();  // A segment has one epoch.
  }
  const ActivityScope destructors(context, Activity::kCallback);
  storage.Destroy(subtree);
}

void* Editor::PlaceInstance(EntityIndex entity, const ComponentStore& store, double expiry,
                            std::vector<Arrival>& arrivals) {
  std::size_t instance = 0;
  void* cell = nullptr;
  if (store.type.IsMulti()) {
    const auto* list = static_cast<const MultiList*>(store.Find(entity));
    if (list != nullptr && list->visible == 0) {
      // The list was hidden only because every instance was ignored.
      storage.Unhide(entity, store);
      Toggle(entity, store, true);
    }
    instance = storage.AttachInstance(entity, store, expiry);
    cell = store.Find(entity);
  } else {
    cell = storage.Attach(entity, store);
  }
  if (expiry != kNever) lifetimes.Schedule({store.entities.HandleOf(entity), &store}, expiry);
  if (store.IsFlagged()) arrivals.push_back({entity, &store, instance});
  return store.type.Instance(cell, instance);
}

View Editor::PlaceCopy(EntityIndex entity, const ComponentStore& store, const void* value,
                       std::vector<Arrival>& arrivals) {
  void* instance = PlaceInstance(entity, store, kNever, arrivals);
  store.type.CopyInstance(instance, value);
  return {store.type.Info(), instance};
}

void Editor::PlaceNeeds(EntityIndex entity, const ComponentStore& store,
                        std::vector<Arrival>& arrivals,
                        FunctionRef<bool(const TypeInfo&)> skipped) {
  if (store.type.Info().needs.empty()) return;
  const Entity handle = store.entities.HandleOf(entity);
  for (const TypeInfo* type : context.schema.NeedsOf(store.type.Info())) {
    const ComponentStore* needed = storage.Find(type->id);
    if (needed == nullptr || (skipped && skipped(*type))) continue;
    if (needed->Find(entity) == nullptr) {
      PlaceCopy(entity, *needed, type->layout.defaults(*type), arrivals);
    } else if (!unannounced_ && lifetimes.IsRetired({handle, needed})) {
      lifetimes.Forget(handle, *needed);
      storage.Unhide(entity, *needed);
      Toggle(entity, *needed, true);
    }
  }
}

void Editor::Remove(EntityIndex entity, const ComponentStore& store) {
  if (store.IsFlagged() && !unannounced_) hooks.Dismiss(entity, store);
  lifetimes.Forget(store.entities.HandleOf(entity), store);
  const ActivityScope destructors(context, Activity::kCallback);
  storage.Detach(entity, store);
}

void Editor::RemoveInstances(EntityIndex entity, const ComponentStore& store,
                             std::span<const std::size_t> indices) {
  const void* cell = store.Find(entity);
  if (indices.size() == store.type.InstanceCount(cell)) return Remove(entity, store);
  for (const std::size_t index : indices) {
    if (!unannounced_) hooks.Dismiss(entity, store, index);
  }
  const ActivityScope destructors(context, Activity::kCallback);
  storage.DetachInstances(entity, store, indices);
  if (static_cast<const MultiList*>(cell)->visible == 0) Toggle(entity, store, false);
}

void Editor::Toggle(EntityIndex entity, const ComponentStore& store, bool enabled) {
  if ((store.FindEnabled(entity) != nullptr) == enabled) return;
  const bool heard = store.IsFlagged() && !unannounced_;
  if (heard && !enabled) hooks.NotifyAll(&UntypedObserver::on_detach, entity, store);
  storage.SetEnabled(entity, store, enabled);
  if (heard && enabled) hooks.NotifyAll(&UntypedObserver::on_attach, entity, store);
}

void Editor::DestroyRequested() {
  if (!queues.destruction.AnyRequested()) return;
  const ZoneScope zone(context, Zone::Kind::kUpkeep, "Destruction");
  queues.destruction.TakeRequests([&](EntityIndex entity) { Destroy(entity); });
}

void Editor::DisableHidden() {
  lifetimes.TakeIgnored([&](EntityIndex entity, const ComponentStore& store) {
    if (storage.Unhide(entity, store)) Toggle(entity, store, false);
  });
}

void Editor::RemoveDue() {
  const ZoneScope zone(context, Zone::Kind::kUpkeep, "End of lifetimes");
  for (const EntityComponent& component : lifetimes.TakeDue(context.time)) RemoveIfDue(component);
}

void Editor::RemoveIfDue(EntityComponent component) {
  const ComponentStore& store = *component.store;
  const EntityIndex entity = IndexOf(component.entity);
  const void* cell = store.Find(entity);
  if (cell == nullptr) return;
  expired_instances_.clear();
  for (std::size_t i = 0; i < store.type.InstanceCount(cell); ++i) {
    if (lifetimes.ExpiryOf(component, i) <= context.time) expired_instances_.push_back(i);
  }
  if (!expired_instances_.empty()) RemoveInstances(entity, store, expired_instances_);
}

}  // namespace warren::detail
