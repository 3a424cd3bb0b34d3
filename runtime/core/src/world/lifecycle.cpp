#include "world/lifecycle.h"

#include <algorithm>
#include <utility>

#include "warren/detail/change_log.h"
#include "warren/fields.h"
#include "world/world_state.h"

namespace warren {

void* ComponentLoadHandles::Find(const void* key) const {
  for (const auto& [known, service] : world_->services) {
    if (known == key) return service;
  }
  return nullptr;
}

namespace detail {

void Lifecycle::Classify(Table& table) {
  table.heard = std::any_of(table.columns.begin(), table.columns.end(),
                            [](const Column& column) { return IsHeard(*column.store); });
}

void Lifecycle::Collect(EntityIndex entity, bool again, std::vector<Arrival>& arrivals) const {
  world_.storage.ForEachComponent(entity, [&](ComponentStore& store, const void* cell) {
    if (!IsHeard(store)) return;
    for (std::size_t i = 0; i < store.type.InstanceCount(cell); ++i) {
      arrivals.push_back({entity, &store, i, again});
    }
  });
}

HookCall Lifecycle::CallFor(EntityIndex entity, const ComponentStore& store,
                            std::size_t instance) const {
  return {store.type.Instance(store.Find(entity), instance), store.entities.HandleOf(entity),
          &world_.api, &world_.outbox.command_api, &world_.outbox.event_api};
}

void Lifecycle::Activate(const Arrival& arrival) const {
  const ComponentType& type = arrival.store->type;
  const TypeInfo& info = type.Info();
  const HookCall call = CallFor(arrival.entity, *arrival.store, arrival.instance);
  const auto run = [&] { world_.exceptions.Hold([&] { type.Ops().on_activate(call); }); };
  if (info.fields.empty()) return run();
  // The hook comes before the fields are written: it sees defaults, and its own writes are lost.
  const View view(info, call.value);
  const Value wanted(view);
  Assign(view, {info, info.layout.defaults(info)});
  run();
  Assign(view, wanted);
}

void Lifecycle::Welcome(std::span<const Arrival> arrivals, LoadReason reason) {
  const ActivityScope scope(world_, Activity::kCallback);
  for (const Arrival& arrival : arrivals) {
    if (!arrival.again && arrival.store->type.Ops().on_activate != nullptr) Activate(arrival);
  }
  ComponentLoadHandles handles = world_.Handles(reason);
  for (const Arrival& arrival : arrivals) {
    const auto on_loaded = arrival.store->type.Ops().on_loaded;
    if (on_loaded == nullptr) continue;
    const HookCall call = CallFor(arrival.entity, *arrival.store, arrival.instance);
    world_.exceptions.Hold([&] { on_loaded(call, handles, arrival.again); });
    if (arrival.again) NoteWrite(arrival.entity, *arrival.store);  // The hook may have written.
  }
  for (const Arrival& arrival : arrivals) {
    if (arrival.again) continue;
    Notify(&UntypedObserver::on_attach, arrival.entity, *arrival.store, arrival.instance);
  }
  world_.exceptions.Rethrow();
}

void Lifecycle::Dismiss(EntityIndex entity, ComponentStore& store, std::size_t instance) {
  const ActivityScope scope(world_, Activity::kCallback);
  Notify(&UntypedObserver::on_detach, entity, store, instance);
  if (const auto on_deactivate = store.type.Ops().on_deactivate) {
    ComponentLoadHandles handles = world_.Handles(LoadReason::kRemove);
    world_.exceptions.Hold([&] { on_deactivate(CallFor(entity, store, instance), handles); });
  }
}

void Lifecycle::Dismiss(EntityIndex entity, ComponentStore& store) {
  for (std::size_t i = store.type.InstanceCount(store.Find(entity)); i > 0; --i) {
    Dismiss(entity, store, i - 1);
  }
}

void Lifecycle::Dismiss(std::span<const EntityIndex> subtree) {
  const Storage& storage = world_.storage;
  const auto sparse = storage.components.Sparse();
  const bool sparse_heard = std::any_of(
      sparse.begin(), sparse.end(),
      [](const ComponentStore* store) { return IsHeard(*store) && store->sparse->Count() != 0; });
  for (const EntityIndex entity : subtree) {
    if (!sparse_heard && !storage.tables.Of(entity).heard) continue;
    leaving_.clear();
    Collect(entity, false, leaving_);
    std::for_each(leaving_.rbegin(), leaving_.rend(),
                  [&](const Arrival& last) { Dismiss(entity, *last.store, last.instance); });
  }
}

void Lifecycle::Notify(Callback callback, EntityIndex entity, const ComponentStore& store,
                       std::size_t instance) const {
  for (Changes* log : store.logs) log->Touch(store.entities.HandleOf(entity), store.type.Info());
  void* cell = store.observed ? store.FindEnabled(entity) : nullptr;
  if (cell == nullptr) return;
  for (const Registration& observer : observers_) {
    if (observer.store != &store || !(observer.callbacks.*callback)) continue;
    world_.exceptions.Hold([&] {
      (observer.callbacks.*callback)(store.entities.HandleOf(entity),
                                     store.type.Instance(cell, instance));
    });
  }
}

void Lifecycle::NotifyAll(Callback callback, EntityIndex entity,
                          const ComponentStore& store) const {
  for (Changes* log : store.logs) log->Touch(store.entities.HandleOf(entity), store.type.Info());
  const void* cell = store.observed ? store.FindEnabled(entity) : nullptr;
  if (cell == nullptr) return;
  const ActivityScope scope(world_, Activity::kCallback);
  for (std::size_t i = 0; i < store.type.InstanceCount(cell); ++i)
    Notify(callback, entity, store, i);
}

void Lifecycle::Toggled(EntityIndex entity, ComponentStore& store, bool enabled) {
  NotifyAll(enabled ? &UntypedObserver::on_attach : &UntypedObserver::on_detach, entity, store);
}

void Lifecycle::NoteWrite(EntityIndex entity, ComponentStore& store) {
  if (store.tracked) world_.storage.MarkWritten(entity, store, world_.storage.now);
  if (store.changes_observed)
    world_.outbox.changes.push_back({store.entities.HandleOf(entity), &store});
}

void Lifecycle::PublishChanges(std::vector<EntityComponent>& written) {
  publishing_.clear();
  for (const EntityComponent& write : written) {
    if (!world_.storage.entities.Exists(write.entity)) continue;
    if (write.store->changed.Insert(IndexOf(write.entity))) publishing_.push_back(write);
  }
  written.clear();
  for (const EntityComponent& write : publishing_)
    write.store->changed.Erase(IndexOf(write.entity));
  for (const EntityComponent& write : publishing_) {
    NotifyAll(&UntypedObserver::on_change, IndexOf(write.entity), *write.store);
  }
}

ObserverId Lifecycle::AddObserver(ComponentStore& store, UntypedObserver callbacks) {
  std::erase_if(observers_, [](const Registration& observer) { return observer.store == nullptr; });
  const auto id = static_cast<ObserverId>(++last_observer_);
  const auto& on_attach =
      observers_.emplace_back(Registration{id, &store, std::move(callbacks)}).callbacks.on_attach;
  Reclassify(store);
  if (on_attach && !world_.exceptions.Hold([&] { Introduce(store, on_attach); })) {
    RemoveObserver(id);  // The caller never learns the id, so could not.
    world_.exceptions.Rethrow();
  }
  return id;
}

void Lifecycle::Introduce(const ComponentStore& store,
                          const UntypedObserver::Callback& on_attach) const {
  const ActivityScope scope(world_, Activity::kCallback);
  const Entities& entities = store.entities;
  for (EntityIndex entity = kRootIndex; entity != 0; entity = entities.Next(entity, kRootIndex)) {
    void* cell = store.FindEnabled(entity);
    for (std::size_t i = 0; cell != nullptr && i < store.type.InstanceCount(cell); ++i) {
      on_attach(entities.HandleOf(entity), store.type.Instance(cell, i));
    }
  }
}

bool Lifecycle::RemoveObserver(ObserverId id) {
  const auto found = std::find_if(observers_.begin(), observers_.end(),
                                  [&](const Registration& observer) { return observer.id == id; });
  if (found == observers_.end() || found->store == nullptr) return false;
  // It may be the one that is running, so its callbacks stay until the next is added.
  Reclassify(*std::exchange(found->store, nullptr));
  return true;
}

void Lifecycle::SilenceObservers() {
  for (Registration& observer : observers_) observer.callbacks = {};
}

void Lifecycle::Reclassify(ComponentStore& store) {
  store.observed = store.changes_observed = false;
  for (const Registration& observer : observers_) {
    if (observer.store != &store) continue;
    store.observed = true;
    store.changes_observed = store.changes_observed || observer.callbacks.on_change;
  }
  for (std::size_t id = 0; id < store.columns.size(); ++id) {
    if (store.columns[id] != nullptr) Classify(world_.storage.tables[id]);
  }
  world_.systems.UpdateWatchedOutputs();
}

}  // namespace detail
}  // namespace warren
