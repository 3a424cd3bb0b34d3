#pragma once

#include <cstdint>
#include <new>
#include <type_traits>

#include "warren/hooks.h"

namespace warren::detail {

/// A component's hooks and `RuntimeData`, without its type. Every function may be null.
struct ComponentOps {
  std::uint32_t stored_size = 0;
  std::uint32_t stored_alignment = 0;
  // These take the address of the component, and touch only the RuntimeData behind it.
  void (*construct_runtime)(void* value) = nullptr;
  void (*move_runtime)(void* to, void* from) = nullptr;
  void (*destroy_runtime)(void* value) = nullptr;
  void (*on_activate)(const HookCall& call) = nullptr;
  void (*on_loaded)(const HookCall& call, ComponentLoadHandles& handles, bool again) = nullptr;
  void (*on_deactivate)(const HookCall& call, ComponentLoadHandles& handles) = nullptr;
  /// `RuntimeData::WarrenStore`, which writes what lasts of it into the component's fields.
  void (*store_runtime)(void* value, StoreFor purpose, Status& warnings) = nullptr;
};

template <class T>
constexpr ComponentOps MakeComponentOps() {
  ComponentOps ops = {StoredSize<T>(), StoredAlignment<T>()};
  if constexpr (HasRuntimeData<T>()) {
    using Data = RuntimeData<T>;
    static_assert(std::is_default_constructible_v<Data> && std::is_move_constructible_v<Data>,
                  "warren: RuntimeData must be default-constructible and movable");
    ops.construct_runtime = [](void* value) {
      new (static_cast<char*>(value) + RuntimeDataOffset<T>()) Data();
    };
    if constexpr (!std::is_trivially_copyable_v<Data> || !std::is_trivially_copyable_v<T>) {
      ops.move_runtime = [](void* to, void* from) {
        new (static_cast<char*>(to) + RuntimeDataOffset<T>())
            Data(static_cast<Data&&>(RuntimeDataOf(static_cast<T*>(from))));
      };
      ops.destroy_runtime = [](void* value) { RuntimeDataOf(static_cast<T*>(value)).~Data(); };
    }
    if constexpr (requires { &Data::WarrenStore; }) {
      ops.store_runtime = [](void* value, StoreFor purpose, Status& warnings) {
        RuntimeDataOf(static_cast<T*>(value))
            .WarrenStore(*static_cast<T*>(value), purpose, warnings);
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
inline constexpr ComponentOps kComponentOps = MakeComponentOps<T>();

}  // namespace warren::detail
