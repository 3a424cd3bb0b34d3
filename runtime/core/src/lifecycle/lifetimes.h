#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "base/sweep.h"
#include "queues/outbox.h"
#include "warren/detail/live_values.h"

namespace warren::detail {

/// Knows when each component is to be removed: because its lifetime runs out, or because a system
/// has erased or ignored it.
class Lifetimes {
 public:
  /// It holds no pointer into the world.
  struct Copy {
    struct Entry {
      double time;
      Entity entity;
      ComponentId component;
    };
    std::vector<Entry> alarms;
    std::vector<Entry> expiries;
    std::vector<Entry> ignored;
  };

  explicit Lifetimes(Storage& storage) : storage_(storage), used_(storage.Components().Count()) {}

  /// Whether such a component has ever been given a lifetime, erased or ignored.
  bool IsUsedFor(const ComponentStore& store) const { return used_[store.id] != 0; }
  /// For a `multi` component, the instance holds its own expiry.
  void Schedule(EntityComponent component, double expiry);
  /// When a component that is not `multi` is removed, or infinity.
  double ExpiryOf(EntityComponent component) const;
  /// The same for an instance that is there, of any component.
  double ExpiryOf(EntityComponent component, std::size_t instance) const;
  /// Changes that. An earlier alarm then finds nothing to do.
  void Renew(EntityComponent component, std::size_t instance, double expiry);
  /// Whether a system has erased or ignored a component that is not `multi`.
  bool IsRetired(EntityComponent component) const {
    return IsUsedFor(*component.store) && ExpiryOf(component) == kRetired;
  }
  /// Called before a component is removed.
  void Forget(Entity entity, const ComponentStore& store) {
    if (IsUsedFor(store)) expiries_.erase({entity.Bits(), store.id});
  }

  /// Hides ignored components from the systems that follow.
  void HideIgnored(std::span<const Retirement> retirements);
  /// Schedules their removal, and empties the list.
  void ScheduleRemovals(std::vector<Retirement>& retirements);
  void Retire(std::vector<Retirement>& retirements) {
    HideIgnored(retirements);
    ScheduleRemovals(retirements);
  }

  bool AnyHidden() const { return !ignored_.empty(); }
  /// Visits the components that have been ignored since the last call, if their entities exist.
  void TakeIgnored(FunctionRef<void(EntityIndex, const ComponentStore&)> visit);

  bool AnyDue(double time) const { return !alarms_.empty() && alarms_.front().time <= time; }
  /// Some are stale, and their entities may not exist.
  template <class Visit>
  void ForEachAlarm(const Visit& visit) const {
    for (const auto& alarm : alarms_) visit(alarm.component);
  }
  /// Those that may be due, in the order in which systems visit entities, which a save restores.
  /// Their entities exist. The list lasts until the next call.
  std::span<const EntityComponent> TakeDue(double time);
  /// Frees what is held for entities that no longer exist, and for lifetimes that have changed.
  void DropStaleAlarms();
  /// The same, often enough that renewing a lifetime in every frame takes constant memory.
  void Tidy() {
    if (sweeps_.IsDue(alarms_.size(), storage_.DestroyedCount())) DropStaleAlarms();
  }

  void Capture(Copy& copy) const;
  void Restore(const Copy& copy);

 private:
  /// A reminder to look at a component, which may be gone or renewed by then.
  struct Alarm {
    double time;
    EntityComponent component;
  };
  static bool Later(const Alarm& a, const Alarm& b) { return a.time > b.time; }
  bool IsStale(const Alarm& alarm) const;

  Storage& storage_;
  /// By component.
  std::vector<std::uint8_t> used_;
  /// A heap, soonest first.
  std::vector<Alarm> alarms_;
  SweepTimer sweeps_;
  std::vector<EntityComponent> due_;
  std::map<std::pair<std::uint64_t, ComponentId>, double> expiries_;
  std::vector<EntityComponent> ignored_;
};

}  // namespace warren::detail
