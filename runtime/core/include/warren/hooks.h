#pragma once

#include <cstddef>
#include <cstdint>

#include "warren/detail/stored.h"
#include "warren/detail/type_key.h"
#include "warren/entity.h"
#include "warren/reflection.h"

namespace warren {

class Commands;
class EventManager;
class Status;
class World;

namespace detail {

class Context;

/// What the world tells a hook.
struct HookCall {
  void* value;
  Entity entity;
  const World* world;
  Commands* commands;
  EventManager* events;
};

/// Aborts with a message when the caller sees a `RuntimeData` that the type's table does not.
void CheckRuntimeData(const TypeInfo& type, std::size_t stored_size);

}  // namespace detail

/// The component that a hook is called for. It is valid during that call only.
template <class T>
class Component {
 public:
  explicit Component(const detail::HookCall& call) : call_(call) {}

  const T& operator*() const { return *static_cast<const T*>(call_.value); }
  const T* operator->() const { return static_cast<const T*>(call_.value); }
  T& Modify() { return *static_cast<T*>(call_.value); }
  RuntimeData<T>& GetRuntimeData() {
    detail::CheckRuntimeData(TypeOf<T>(), detail::StoredSize<T>());
    return detail::RuntimeDataOf(static_cast<T*>(call_.value));
  }

  Entity GetEntity() const { return call_.entity; }
  const World& GetWorld() const { return *call_.world; }
  /// Structural changes, which wait for the next sync point.
  Commands& GetCommands() { return *call_.commands; }
  EventManager& Events() { return *call_.events; }

 private:
  const detail::HookCall& call_;
};

/// Why a hook runs. `OnDeactivate` is given `kRemove`, unless a checkpoint is being restored.
enum class LoadReason : std::uint8_t {
  kSpawn,
  kAdd,
  kMerge,
  kReload,
  kLoad,
  kReplicate,
  kRemove,
  kRestore
};

/// A `RuntimeData<T>` whose state must last may have the members
///
///     void WarrenStore(T& component, StoreFor purpose, Status& warnings);
///     void WarrenRestore(const T& component);
///
/// The first writes that state into the component before the world reads it. The second is called
/// after a checkpoint has been restored, on those that lived through it.
enum class StoreFor : std::uint8_t { kHash, kSave, kCheckpoint };

/// The services that the game registered with `World::SetService`.
class ComponentLoadHandles {
 public:
  /// Null when the world has no service of that type.
  template <class Service>
  Service* Get() const {
    return static_cast<Service*>(Find(detail::kServiceKey<Service>));
  }

  LoadReason Reason() const { return reason_; }

 private:
  friend class detail::Context;
  ComponentLoadHandles(const detail::Context& world, LoadReason reason)
      : world_(&world), reason_(reason) {}

  void* Find(const detail::ServiceKey& key) const;

  const detail::Context* world_;
  LoadReason reason_;
};

// A hook can be specialised only when the component's schema asks for it, so none is ever
// defined and silently left uncalled.

/// Runs when the component is created, before its fields are written. Needs `has_onactivate`.
template <class T>
requires(detail::HasTrait<T>(detail::kOnActivateTrait)) void OnActivate(Component<T>& component);

/// Runs once the entity's tree is complete, and again after a merge changes the entity.
/// Needs `has_onloaded`.
template <class T>
requires(detail::HasTrait<T>(detail::kOnLoadedTrait)) void OnLoaded(Component<T>& component,
                                                                    ComponentLoadHandles& handles,
                                                                    bool bWasPreviouslyCalled);

/// Runs exactly once, before the component goes. Needs `has_ondeactivate`.
template <class T>
requires(detail::HasTrait<T>(detail::kOnDeactivateTrait)) void OnDeactivate(
    Component<T>& component, ComponentLoadHandles& handles);

}  // namespace warren
