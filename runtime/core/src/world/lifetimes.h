#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "events/outbox.h"

namespace warren::detail {

/// Removes components whose lifetime has run out, or that a system erased or ignored.
class Lifetimes {
 public:
  explicit Lifetimes(WorldState& world) : world_(world) {}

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
    return component.store->has_expiries && ExpiryOf(component) == kRetired;
  }
  /// Called before a component is removed.
  void Forget(Entity entity, ComponentStore& store) {
    if (!store.has_expiries) return;
    expiries_.erase({entity.Bits(), store.id});
    store.hidden.Erase(IndexOf(entity));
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
  /// Disables hidden components, so that descendants lose sight of them too.
  void DisableHidden();

  bool AnyDue() const;
  /// Goes in the order in which systems visit entities, which a save restores.
  void RemoveDue();
  /// Frees what is held for entities that no longer exist, and for lifetimes that have changed.
  void DropStaleAlarms();
  /// The same, often enough that renewing a lifetime in every frame takes constant memory.
  void Tidy() {
    if (alarms_.size() > 2 * live_alarms_ + kFewAlarms) DropStaleAlarms();
  }

 private:
  /// A reminder to look at a component, which may be gone or renewed by then.
  struct Alarm {
    double time;
    EntityComponent component;
  };
  static constexpr std::size_t kFewAlarms = 256;
  static bool Later(const Alarm& a, const Alarm& b) { return a.time > b.time; }
  bool IsStale(const Alarm& alarm) const;
  void Ring(EntityComponent component);

  WorldState& world_;
  /// A heap, soonest first.
  std::vector<Alarm> alarms_;
  /// How many `DropStaleAlarms` last kept.
  std::size_t live_alarms_ = 0;
  std::vector<EntityComponent> due_;
  std::map<std::pair<std::uint64_t, ComponentId>, double> expiries_;
  std::vector<EntityComponent> ignored_;
  std::vector<std::size_t> expired_instances_;
};

}  // namespace warren::detail
