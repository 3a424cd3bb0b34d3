#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "events/outbox.h"
#include "storage/component_store.h"
#include "warren/observer.h"

namespace warren::detail {

/// An instance that has its values, and awaits its hooks.
struct Arrival {
  EntityIndex entity;
  ComponentStore* store;
  std::size_t instance = 0;
  /// It was there before a merge changed its entity, so it only loads again.
  bool again = false;
};

/// Calls hooks and observers. What they throw is held in `WorldState::exceptions`.
class Lifecycle {
 public:
  explicit Lifecycle(WorldState& world) : world_(world) {}

  /// Whether anything is called when a component of this type comes or goes.
  static bool IsHeard(const ComponentStore& store) {
    return store.observed || store.type.HasHooks();
  }
  /// Sets `Table::heard`.
  static void Classify(Table& table);

  /// An empty list, which is the same one each time so that it allocates nothing.
  std::vector<Arrival>& NewArrivals() {
    arrivals_.clear();
    return arrivals_;
  }
  /// Appends those of an entity's instances that are heard.
  void Collect(EntityIndex entity, bool again, std::vector<Arrival>& arrivals) const;
  /// Runs every `OnActivate`, then every `OnLoaded`, then every `on_attach`. It is the last step
  /// of a change, so it ends with `Exceptions::Rethrow`.
  void Welcome(std::span<const Arrival> arrivals, LoadReason reason);
  /// Runs `on_detach` and `OnDeactivate` for one instance, for all of a component, or for a
  /// subtree.
  void Dismiss(EntityIndex entity, ComponentStore& store, std::size_t instance);
  void Dismiss(EntityIndex entity, ComponentStore& store);
  void Dismiss(std::span<const EntityIndex> subtree);
  /// Tells observers of a toggle.
  void Toggled(EntityIndex entity, ComponentStore& store, bool enabled);

  /// Records a write made outside a system.
  void NoteWrite(EntityIndex entity, ComponentStore& store);
  /// Calls `on_change` once for each component in the list, and empties it.
  void PublishChanges(std::vector<EntityComponent>& written);

  /// When `on_attach` throws for what is already there, the observer is not added.
  ObserverId AddObserver(ComponentStore& store, UntypedObserver callbacks);
  bool RemoveObserver(ObserverId id);
  void SilenceObservers();

 private:
  struct Registration {
    ObserverId id;
    /// Null once it has been removed.
    ComponentStore* store;
    UntypedObserver callbacks;
  };
  using Callback = UntypedObserver::Callback UntypedObserver::*;

  HookCall CallFor(EntityIndex entity, const ComponentStore& store, std::size_t instance) const;
  void Introduce(const ComponentStore& store, const UntypedObserver::Callback& on_attach) const;
  void Activate(const Arrival& arrival) const;
  /// Does nothing for a disabled component.
  void Notify(Callback callback, EntityIndex entity, const ComponentStore& store,
              std::size_t instance) const;
  void NotifyAll(Callback callback, EntityIndex entity, const ComponentStore& store) const;
  void Reclassify(ComponentStore& store);

  WorldState& world_;
  std::vector<Registration> observers_;
  std::uint64_t last_observer_ = 0;
  std::vector<EntityComponent> publishing_;
  std::vector<Arrival> arrivals_;
  std::vector<Arrival> leaving_;
};

}  // namespace warren::detail
