#include "world/lifetimes.h"

#include <algorithm>
#include <limits>

#include "world/structure.h"
#include "world/world_state.h"

namespace warren::detail {

void Lifetimes::Schedule(EntityComponent component, double expiry) {
  component.store->has_expiries = true;
  if (!component.store->type.IsMulti()) {
    expiries_[{component.entity.Bits(), component.store->id}] = expiry;
  }
  alarms_.push_back({expiry, next_sequence_++, component});
  std::push_heap(alarms_.begin(), alarms_.end(), Later);
}

double Lifetimes::ExpiryOf(EntityComponent component) const {
  const auto found = expiries_.find({component.entity.Bits(), component.store->id});
  return found != expiries_.end() ? found->second : std::numeric_limits<double>::infinity();
}

void Lifetimes::HideIgnored(std::span<const Retirement> retirements) {
  for (const auto& [component, ignored] : retirements) {
    if (!ignored) continue;
    ComponentStore& store = *component.store;
    const EntityIndex entity = IndexOf(component.entity);
    if (store.type.IsMulti()) {
      MultiList& list = *static_cast<MultiList*>(store.Find(entity));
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
  while (AnyDue()) {
    std::pop_heap(alarms_.begin(), alarms_.end(), Later);
    const EntityComponent component = alarms_.back().component;
    alarms_.pop_back();
    Ring(component);
  }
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
