#pragma once

#include "warren/detail/cell_ops.h"
#include "warren/hooks.h"

namespace warren::detail {

/// A component's hooks and `RuntimeData`, without its type. Every function may be null.
struct ComponentHooks : ComponentOps {
  void (*on_activate)(const HookCall& call) = nullptr;
  void (*on_loaded)(const HookCall& call, ComponentLoadHandles& handles, bool again) = nullptr;
  void (*on_deactivate)(const HookCall& call, ComponentLoadHandles& handles) = nullptr;
  /// See `StoreFor`.
  void (*store_runtime)(void* value, StoreFor purpose, Status& warnings) = nullptr;
  void (*restore_runtime)(void* value) = nullptr;
};

template <class T>
constexpr ComponentHooks MakeComponentHooks() {
  ComponentHooks ops = {MakeCellOps<T>()};
  if constexpr (HasRuntimeData<T>()) {
    if constexpr (requires { &RuntimeData<T>::WarrenStore; }) {
      ops.store_runtime = [](void* value, StoreFor purpose, Status& warnings) {
        RuntimeDataOf(static_cast<T*>(value))
            .WarrenStore(*static_cast<T*>(value), purpose, warnings);
      };
    }
    if constexpr (requires { &RuntimeData<T>::WarrenRestore; }) {
      ops.restore_runtime = [](void* value) {
        RuntimeDataOf(static_cast<T*>(value)).WarrenRestore(*static_cast<const T*>(value));
      };
    }
  }
  if constexpr (HasTrait<T>(kOnActivateTrait)) {
    ops.on_activate = [](const HookCall& call) {
      Component<T> component(call);
      OnActivate<T>(component);
    };
  }
  if constexpr (HasTrait<T>(kOnLoadedTrait)) {
    ops.on_loaded = [](const HookCall& call, ComponentLoadHandles& handles, bool again) {
      Component<T> component(call);
      OnLoaded<T>(component, handles, again);
    };
  }
  if constexpr (HasTrait<T>(kOnDeactivateTrait)) {
    ops.on_deactivate = [](const HookCall& call, ComponentLoadHandles& handles) {
      Component<T> component(call);
      OnDeactivate<T>(component, handles);
    };
  }
  return ops;
}

/// What a generated table's `TypeLayout::component` points to.
template <class T>
inline constexpr ComponentHooks kComponentOps = MakeComponentHooks<T>();

}  // namespace warren::detail
