#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "queues/outbox.h"
#include "store/storage.h"
#include "warren/detail/component_ops.h"
#include "warren/observer.h"

namespace warren::detail {

/// An instance that has its values, and awaits its hooks.
struct Arrival {
  EntityIndex entity;
  const ComponentStore* store;
  std::size_t instance = 0;
  /// It was there before a merge changed its entity, so it only loads again.
  bool again = false;
};

/// Every function is null for a type that has none.
const ComponentHooks& HooksOf(const ComponentStore& store);

/// Calls hooks and observers, and holds what they throw. A component is flagged in the store when
/// anything is called as it comes or goes.
class Hooks {
 public:
  using Callback = UntypedObserver::Callback UntypedObserver::*;

  Hooks(Context& context, Storage& storage, Outbox& outbox);

  /// An empty list, which is the same one each time so that it allocates nothing.
  std::vector<Arrival>& NewArrivals() {
    arrivals_.clear();
    return arrivals_;
  }
  /// Appends those of an entity's instances that are flagged.
  void Collect(EntityIndex entity, bool again, std::vector<Arrival>& arrivals) const;
  /// Runs every `OnActivate`, then every `OnLoaded`, then every `on_attach`. It is the last step
  /// of a change, so it ends with `Exceptions::Rethrow`.
  void Welcome(std::span<const Arrival> arrivals, LoadReason reason);
  /// The first two of those steps alone.
  void Load(std::span<const Arrival> arrivals, LoadReason reason);
  /// Runs `on_detach` and `OnDeactivate` for one instance, for all of a component, or for a
  /// subtree.
  void Dismiss(EntityIndex entity, const ComponentStore& store, std::size_t instance,
               LoadReason reason = LoadReason::kRemove);
  void Dismiss(EntityIndex entity, const ComponentStore& store);
  void Dismiss(std::span<const EntityIndex> subtree) {
    const bool any_sparse = storage_.AnyFlaggedSparse();
    for (const EntityIndex entity : subtree) {
      if (any_sparse || storage_.GetTables().Of(entity).flagged) DismissAll(entity);
    }
  }
  /// Tells observers of one instance, or of all. These do nothing for a disabled component.
  void Notify(Callback callback, EntityIndex entity, const ComponentStore& store,
              std::size_t instance) const;
  void NotifyAll(Callback callback, EntityIndex entity, const ComponentStore& store) const;

  /// Whether the journal has a write for an `on_change` observer.
  bool AnyChanges() const { return !written_.empty() && FindChanges(); }
  /// Calls `on_change` once for each.
  void PublishChanges();
  void ForEachChangedType(FunctionRef<void(const TypeInfo&)> visit) const;
  void DropChanges();

  /// When `on_attach` throws for what is already there, the observer is not added.
  ObserverId AddObserver(const ComponentStore& store, UntypedObserver callbacks);
  bool RemoveObserver(ObserverId id);
  void SilenceObservers();

 private:
  struct Registration {
    ObserverId id;
    /// Null once it has been removed.
    const ComponentStore* store;
    UntypedObserver callbacks;
  };

  HookCall CallFor(EntityIndex entity, const ComponentStore& store, std::size_t instance) const;
  void Introduce(const ComponentStore& store, const UntypedObserver::Callback& on_attach) const;
  void DismissAll(EntityIndex entity);
  void Activate(const Arrival& arrival) const;
  bool FindChanges() const;
  void Reclassify(const ComponentStore& store);

  Context& context_;
  Storage& storage_;
  Outbox& outbox_;
  std::vector<Registration> observers_;
  std::uint64_t last_observer_ = 0;
  /// For each component that has an `on_change` observer.
  std::map<ComponentId, Feed> written_;
  std::vector<EntityComponent> publishing_;
  std::vector<Arrival> arrivals_;
  std::vector<Arrival> leaving_;
};

}  // namespace warren::detail
