#include "world/lifetimes.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "world/structure.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

MultiList& ListOf(EntityComponent component) {
  return *static_cast<MultiList*>(component.store->Find(IndexOf(component.entity)));
}

}  // namespace

void Lifetimes::Schedule(EntityComponent component, double expiry) {
  component.store->has_expiries = true;
  if (!component.store->type.IsMulti()) {
    expiries_[{component.entity.Bits(), component.store->id}] = expiry;
  }
  alarms_.push_back({expiry, component});
  std::push_heap(alarms_.begin(), alarms_.end(), Later);
}

double Lifetimes::ExpiryOf(EntityComponent component) const {
  const auto found = expiries_.find({component.entity.Bits(), component.store->id});
  return found != expiries_.end() ? found->second : kNever;
}

double Lifetimes::ExpiryOf(EntityComponent component, std::size_t instance) const {
  return component.store->type.IsMulti() ? ListOf(component).states[instance].expiry
                                         : ExpiryOf(component);
}

void Lifetimes::Renew(EntityComponent component, std::size_t instance, double expiry) {
  if (component.store->type.IsMulti()) ListOf(component).states[instance].expiry = expiry;
  if (expiry != kNever) return Schedule(component, expiry);
  expiries_.erase({component.entity.Bits(), component.store->id});
}

void Lifetimes::HideIgnored(std::span<const Retirement> retirements) {
  for (const auto& [component, ignored] : retirements) {
    if (!ignored) continue;
    ComponentStore& store = *component.store;
    const EntityIndex entity = IndexOf(component.entity);
    if (store.type.IsMulti()) {
      MultiList& list = ListOf(component);
      store.type.HideIgnored(list);
      if (list.visible != 0) continue;
    }
    store.hidden.Insert(entity);
  }
}

void Lifetimes::ScheduleRemovals(std::vector<Retirement>& retirements) {
  for (const auto& [component, ignored] : retirements) {
    if (ignored) ignored_.push_back(component);
    Schedule(component, kRetired);
  }
  retirements.clear();
}

void Lifetimes::DisableHidden() {
  for (const auto& [entity, store] : ignored_) {
    if (store->entities.Exists(entity) && store->hidden.Erase(IndexOf(entity))) {
      ToggleComponent(world_, IndexOf(entity), *store, false);
    }
  }
  ignored_.clear();
}

bool Lifetimes::AnyDue() const { return !alarms_.empty() && alarms_.front().time <= world_.time; }

void Lifetimes::RemoveDue() {
  const Storage& storage = world_.storage;
  due_.clear();
  for (; AnyDue(); alarms_.pop_back()) {
    std::pop_heap(alarms_.begin(), alarms_.end(), Later);
    const EntityComponent component = alarms_.back().component;
    if (storage.entities.Exists(component.entity)) {
      due_.push_back(component);
    } else {
      Ring(component);
    }
  }
  std::sort(due_.begin(), due_.end(), [&](const EntityComponent& a, const EntityComponent& b) {
    const Location x = storage.entities.LocationOf(IndexOf(a.entity));
    const Location y = storage.entities.LocationOf(IndexOf(b.entity));
    if (x.Table() != y.Table()) {
      return VisitedBefore(storage.tables[x.Table()], storage.tables[y.Table()]);
    }
    return std::pair(x.Row(), a.store->id) < std::pair(y.Row(), b.store->id);
  });
  for (const EntityComponent& component : due_) Ring(component);
}

bool Lifetimes::IsStale(const Alarm& alarm) const {
  const auto& [entity, store] = alarm.component;
  if (!store->entities.Exists(entity) || store->Find(IndexOf(entity)) == nullptr) return true;
  if (!store->type.IsMulti()) return ExpiryOf(alarm.component) != alarm.time;
  const MultiList& list = ListOf(alarm.component);
  for (std::size_t i = 0; i < list.size; ++i) {
    if (list.states[i].expiry == alarm.time) return false;
  }
  return true;
}

void Lifetimes::DropStaleAlarms() {
  std::erase_if(alarms_, [&](const Alarm& alarm) { return IsStale(alarm); });
  // Sorted, they are a heap. Renewing while time stands still makes equal ones.
  const auto key = [](const Alarm& alarm) {
    return std::tuple(alarm.time, alarm.component.entity.Bits(), alarm.component.store->id);
  };
  std::sort(alarms_.begin(), alarms_.end(),
            [&](const Alarm& a, const Alarm& b) { return key(a) < key(b); });
  alarms_.erase(std::unique(alarms_.begin(), alarms_.end(),
                            [&](const Alarm& a, const Alarm& b) { return key(a) == key(b); }),
                alarms_.end());
  live_alarms_ = alarms_.size();
  std::erase_if(expiries_, [&](const auto& entry) {
    return !world_.storage.entities.Exists(Entity::FromBits(entry.first.first));
  });
}

void Lifetimes::Ring(EntityComponent component) {
  ComponentStore& store = *component.store;
  const EntityIndex entity = IndexOf(component.entity);
  const void* cell = store.entities.Exists(component.entity) ? store.Find(entity) : nullptr;
  if (cell == nullptr) {
    expiries_.erase({component.entity.Bits(), store.id});
  } else if (store.type.IsMulti()) {
    const auto& list = *static_cast<const MultiList*>(cell);
    expired_instances_.clear();
    for (std::size_t i = 0; i < list.size; ++i) {
      if (list.states[i].expiry <= world_.time) expired_instances_.push_back(i);
    }
    if (!expired_instances_.empty()) RemoveInstances(world_, entity, store, expired_instances_);
  } else if (ExpiryOf(component) <= world_.time) {
    RemoveComponent(world_, entity, store);
  }
}

}  // namespace warren::detail
