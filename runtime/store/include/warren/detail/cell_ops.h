#pragma once

#include <cstdint>
#include <new>
#include <type_traits>

#include "warren/detail/stored.h"

namespace warren::detail {

/// How to keep what is stored behind a component, without its type. Every function may be null.
struct ComponentOps {
  std::uint32_t stored_size = 0;
  std::uint32_t stored_alignment = 0;
  /// Whether an instance ends with a `Birth`.
  bool has_birth = false;
  // These take the address of the component, and touch only the RuntimeData behind it.
  void (*construct_runtime)(void* value) = nullptr;
  void (*move_runtime)(void* to, void* from) = nullptr;
  void (*destroy_runtime)(void* value) = nullptr;
};

template <class T>
constexpr ComponentOps MakeCellOps() {
  ComponentOps ops = {StoredSize<T>(), StoredAlignment<T>(), HasBirth<T>()};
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
  }
  return ops;
}

}  // namespace warren::detail
