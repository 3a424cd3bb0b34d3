#pragma once

#include <new>
#include <type_traits>

#include "warren/detail/layout.h"

namespace warren::detail {

template <class T>
inline constexpr LifetimeOps kLifetimeOps = {
    [](const TypeInfo&, void* to, const void* from) { new (to) T(*static_cast<const T*>(from)); },
    [](const TypeInfo&, void* to, void* from) {
      new (to) T(static_cast<T&&>(*static_cast<T*>(from)));
    },
    [](const TypeInfo&, void* value) { static_cast<T*>(value)->~T(); },
};

/// `TypeLayout::lifetime` for `T`.
template <class T>
constexpr const LifetimeOps* LifetimeOpsOf() {
  if constexpr (std::is_trivially_copyable_v<T>) {
    return nullptr;
  } else {
    return &kLifetimeOps<T>;
  }
}

/// `TypeLayout::defaults` for a type whose `T{}` holds its defaults.
template <class T>
const void* DefaultsOf(const TypeInfo& /*type*/) {
  static const T kDefaults{};
  return &kDefaults;
}

}  // namespace warren::detail
