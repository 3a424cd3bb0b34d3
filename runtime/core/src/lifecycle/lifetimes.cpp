#include "lifecycle/lifetimes.h"

#include <algorithm>
#include <tuple>

namespace warren::detail {
namespace {

MultiList& ListOf(EntityComponent component) {
  return *static_cast<MultiList*>(component.store->Find(IndexOf(component.entity)));
}

}  // namespace

void Lifetimes::Schedule(EntityComponent component, double expiry) {
  used_[component.store->id] = 1;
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
    const ComponentStore& store = *component.store;
    const EntityIndex entity = IndexOf(component.entity);
    if (store.type.IsMulti()) {
      MultiList& list = ListOf(component);
      store.type.HideIgnored(list);
      if (list.visible != 0) continue;
    }
    storage_.Hide(entity, store);
  }
}

void Lifetimes::ScheduleRemovals(std::vector<Retirement>& retirements) {
  for (const auto& [component, ignored] : retirements) {
    if (ignored) ignored_.push_back(component);
    Schedule(component, kRetired);
  }
  retirements.clear();
}

void Lifetimes::TakeIgnored(FunctionRef<void(EntityIndex, const ComponentStore&)> visit) {
  for (const auto& [entity, store] : ignored_) {
    if (store->entities.Exists(entity)) visit(IndexOf(entity), *store);
  }
  ignored_.clear();
}

std::span<const EntityComponent> Lifetimes::TakeDue(double time) {
  due_.clear();
  for (; AnyDue(time); alarms_.pop_back()) {
    std::pop_heap(alarms_.begin(), alarms_.end(), Later);
    const EntityComponent component = alarms_.back().component;
    if (storage_.GetEntities().Exists(component.entity)) {
      due_.push_back(component);
    } else {
      expiries_.erase({component.entity.Bits(), component.store->id});
    }
  }
  std::sort(due_.begin(), due_.end(), [&](const EntityComponent& a, const EntityComponent& b) {
    const Location x = storage_.GetEntities().LocationOf(IndexOf(a.entity));
    const Location y = storage_.GetEntities().LocationOf(IndexOf(b.entity));
    if (x.Table() != y.Table()) {
      return VisitedBefore(storage_.GetTables()[x.Table()], storage_.GetTables()[y.Table()]);
    }
    return std::pair(x.Row(), a.store->id) < std::pair(y.Row(), b.store->id);
  });
  return due_;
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
  sweeps_.NoteSweep(alarms_.size(), storage_.DestroyedCount());
  if (alarms_.capacity() > 8 * alarms_.size() + 4096) {
    alarms_.shrink_to_fit();
    due_ = std::vector<EntityComponent>();
  }
  std::erase_if(expiries_, [&](const auto& entry) {
    return !storage_.GetEntities().Exists(Entity::FromBits(entry.first.first));
  });
}

void Lifetimes::Capture(Copy& copy) const {
  copy.alarms.clear();
  copy.expiries.clear();
  copy.ignored.clear();
  for (const auto& [time, component] : alarms_) {
    copy.alarms.push_back({time, component.entity, component.store->id});
  }
  for (const auto& [key, time] : expiries_) {
    copy.expiries.push_back({time, Entity::FromBits(key.first), key.second});
  }
  for (const auto& [entity, store] : ignored_)
    copy.ignored.push_back({kRetired, entity, store->id});
}

void Lifetimes::Restore(const Copy& copy) {
  const ComponentRegistry& components = storage_.Components();
  alarms_.clear();
  ignored_.clear();
  for (const auto& [time, entity, id] : copy.alarms) {
    used_[id] = 1;
    alarms_.push_back({time, {entity, &components[id]}});
  }
  sweeps_.NoteSweep(alarms_.size(), storage_.DestroyedCount());
  for (const auto& [time, entity, id] : copy.ignored) ignored_.push_back({entity, &components[id]});
  // The old nodes are used again.
  auto old = std::exchange(expiries_, {});
  for (const auto& [time, entity, id] : copy.expiries) {
    if (old.empty()) {
      expiries_.emplace_hint(expiries_.end(), std::pair(entity.Bits(), id), time);
      continue;
    }
    auto node = old.extract(old.begin());
    node.key() = {entity.Bits(), id};
    node.mapped() = time;
    expiries_.insert(expiries_.end(), std::move(node));
  }
}

}  // namespace warren::detail
