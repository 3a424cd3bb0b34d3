#include "lifecycle/hooks.h"

#include <algorithm>
#include <utility>

#include "base/zones.h"
#include "warren/fields.h"

namespace warren::detail {
namespace {

ZoneScope HookZone(const Context& context, std::string_view function, EntityIndex entity,
                   const ComponentStore& store) {
  return {
      context, [&] {
        return Zone{
            Zone::Kind::kHook, {}, function, &store.type.Info(), store.entities.HandleOf(entity)};
      }};
}

std::string_view NameOf(Hooks::Callback callback) {
  if (callback == &UntypedObserver::on_attach) return "on_attach";
  return callback == &UntypedObserver::on_detach ? "on_detach" : "on_change";
}

}  // namespace

const ComponentHooks& HooksOf(const ComponentStore& store) {
  static constexpr ComponentHooks kNone = {};
  const ComponentOps* ops = store.type.Info().layout.component;
  return ops != nullptr ? *static_cast<const ComponentHooks*>(ops) : kNone;
}

Hooks::Hooks(Context& context, Storage& storage, Outbox& outbox)
    : context_(context), storage_(storage), outbox_(outbox) {
  for (ComponentId id = 0; id < storage.Components().Count(); ++id)
    Reclassify(storage.Components()[id]);
}

void Hooks::Collect(EntityIndex entity, bool again, std::vector<Arrival>& arrivals) const {
  storage_.ForEachComponent(entity, [&](const ComponentStore& store, const void* cell) {
    if (!store.IsFlagged()) return;
    for (std::size_t i = 0; i < store.type.InstanceCount(cell); ++i) {
      arrivals.push_back({entity, &store, i, again});
    }
  });
}

HookCall Hooks::CallFor(EntityIndex entity, const ComponentStore& store,
                        std::size_t instance) const {
  return {store.type.Instance(store.Find(entity), instance), store.entities.HandleOf(entity),
          &context_.api, &outbox_.command_api, &outbox_.event_api};
}

void Hooks::Activate(const Arrival& arrival) const {
  const TypeInfo& info = arrival.store->type.Info();
  const HookCall call = CallFor(arrival.entity, *arrival.store, arrival.instance);
  const ZoneScope zone = HookZone(context_, "OnActivate", arrival.entity, *arrival.store);
  const auto run = [&] {
    context_.exceptions.Hold([&] { HooksOf(*arrival.store).on_activate(call); });
  };
  if (info.fields.empty()) return run();
  // The hook comes before the fields are written: it sees defaults, and its own writes are lost.
  const View view(info, call.value);
  const Value wanted(view);
  Assign(view, {info, info.layout.defaults(info)});
  run();
  Assign(view, wanted);
}

void Hooks::Load(std::span<const Arrival> arrivals, LoadReason reason) {
  const ActivityScope scope(context_, Activity::kCallback);
  for (const Arrival& arrival : arrivals) {
    if (!arrival.again && HooksOf(*arrival.store).on_activate != nullptr) Activate(arrival);
  }
  ComponentLoadHandles handles = context_.Handles(reason);
  for (const Arrival& arrival : arrivals) {
    const auto on_loaded = HooksOf(*arrival.store).on_loaded;
    if (on_loaded == nullptr) continue;
    const HookCall call = CallFor(arrival.entity, *arrival.store, arrival.instance);
    const ZoneScope zone = HookZone(context_, "OnLoaded", arrival.entity, *arrival.store);
    context_.exceptions.Hold([&] { on_loaded(call, handles, arrival.again); });
    // The hook may have written.
    if (arrival.again) storage_.NoteWrite(arrival.entity, *arrival.store);
  }
}

void Hooks::Welcome(std::span<const Arrival> arrivals, LoadReason reason) {
  Load(arrivals, reason);
  for (const Arrival& arrival : arrivals) {
    if (arrival.again) continue;
    Notify(&UntypedObserver::on_attach, arrival.entity, *arrival.store, arrival.instance);
  }
  context_.exceptions.Rethrow();
}

void Hooks::Dismiss(EntityIndex entity, const ComponentStore& store, std::size_t instance,
                    LoadReason reason) {
  const ActivityScope scope(context_, Activity::kCallback);
  Notify(&UntypedObserver::on_detach, entity, store, instance);
  if (const auto on_deactivate = HooksOf(store).on_deactivate) {
    ComponentLoadHandles handles = context_.Handles(reason);
    const ZoneScope zone = HookZone(context_, "OnDeactivate", entity, store);
    context_.exceptions.Hold([&] { on_deactivate(CallFor(entity, store, instance), handles); });
  }
}

void Hooks::Dismiss(EntityIndex entity, const ComponentStore& store) {
  for (std::size_t i = store.type.InstanceCount(store.Find(entity)); i > 0; --i) {
    Dismiss(entity, store, i - 1);
  }
}

void Hooks::DismissAll(EntityIndex entity) {
  leaving_.clear();
  Collect(entity, false, leaving_);
  std::for_each(leaving_.rbegin(), leaving_.rend(),
                [&](const Arrival& last) { Dismiss(entity, *last.store, last.instance); });
}

void Hooks::Notify(Callback callback, EntityIndex entity, const ComponentStore& store,
                   std::size_t instance) const {
  void* cell = !observers_.empty() ? store.FindEnabled(entity) : nullptr;
  if (cell == nullptr) return;
  for (const Registration& observer : observers_) {
    if (observer.store != &store || !(observer.callbacks.*callback)) continue;
    const ActivityScope scope(context_, Activity::kCallback);
    const ZoneScope zone = HookZone(context_, NameOf(callback), entity, store);
    context_.exceptions.Hold([&] {
      (observer.callbacks.*callback)(store.entities.HandleOf(entity),
                                     store.type.Instance(cell, instance));
    });
  }
}

void Hooks::NotifyAll(Callback callback, EntityIndex entity, const ComponentStore& store) const {
  const void* cell = !observers_.empty() ? store.FindEnabled(entity) : nullptr;
  if (cell == nullptr) return;
  for (std::size_t i = 0; i < store.type.InstanceCount(cell); ++i)
    Notify(callback, entity, store, i);
}

bool Hooks::FindChanges() const {
  return std::any_of(written_.begin(), written_.end(),
                     [](const auto& entry) { return entry.second.HasNews(); });
}

void Hooks::PublishChanges() {
  publishing_.clear();
  for (auto& [id, feed] : written_) {
    if (!feed.HasNews()) continue;
    for (const JournalEntry& entry : feed.Read())
      publishing_.push_back({entry.entity, feed.Store()});
    feed.Clear();
  }
  for (const auto& [entity, store] : publishing_) {
    if (store->entities.Exists(entity))
      NotifyAll(&UntypedObserver::on_change, IndexOf(entity), *store);
  }
}

void Hooks::ForEachChangedType(FunctionRef<void(const TypeInfo&)> visit) const {
  for (const auto& [id, feed] : written_) {
    if (feed.HasNews()) visit(feed.Store()->type.Info());
  }
}

void Hooks::DropChanges() {
  for (auto& [id, feed] : written_) feed.Clear();
}

ObserverId Hooks::AddObserver(const ComponentStore& store, UntypedObserver callbacks) {
  std::erase_if(observers_, [](const Registration& observer) { return observer.store == nullptr; });
  const auto id = static_cast<ObserverId>(++last_observer_);
  const auto& on_attach =
      observers_.emplace_back(Registration{id, &store, std::move(callbacks)}).callbacks.on_attach;
  Reclassify(store);
  if (on_attach && !context_.exceptions.Hold([&] { Introduce(store, on_attach); })) {
    RemoveObserver(id);  // The caller never learns the id, so could not.
    context_.exceptions.Rethrow();
  }
  return id;
}

void Hooks::Introduce(const ComponentStore& store,
                      const UntypedObserver::Callback& on_attach) const {
  const ActivityScope scope(context_, Activity::kCallback);
  const Entities& entities = store.entities;
  for (EntityIndex entity = kRootIndex; entity != 0; entity = entities.Next(entity, kRootIndex)) {
    void* cell = store.FindEnabled(entity);
    for (std::size_t i = 0; cell != nullptr && i < store.type.InstanceCount(cell); ++i) {
      on_attach(entities.HandleOf(entity), store.type.Instance(cell, i));
    }
  }
}

bool Hooks::RemoveObserver(ObserverId id) {
  const auto found = std::find_if(observers_.begin(), observers_.end(),
                                  [&](const Registration& observer) { return observer.id == id; });
  if (found == observers_.end() || found->store == nullptr) return false;
  // It may be the one that is running, so its callbacks stay until the next is added.
  Reclassify(*std::exchange(found->store, nullptr));
  return true;
}

void Hooks::SilenceObservers() {
  for (Registration& observer : observers_) observer.callbacks = {};
}

void Hooks::Reclassify(const ComponentStore& store) {
  const ComponentHooks& hooks = HooksOf(store);
  bool heard =
      hooks.on_activate != nullptr || hooks.on_loaded != nullptr || hooks.on_deactivate != nullptr;
  bool writes_heard = false;
  for (const Registration& observer : observers_) {
    if (observer.store != &store) continue;
    heard = true;
    writes_heard = writes_heard || observer.callbacks.on_change;
  }
  storage_.SetFlagged(store, heard);
  if (writes_heard) {
    written_.try_emplace(store.id, storage_.GetJournal(), &store, kWritten);
  } else {
    written_.erase(store.id);
  }
}

}  // namespace warren::detail
