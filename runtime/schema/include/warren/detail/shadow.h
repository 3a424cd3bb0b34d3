#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "warren/detail/layout.h"

// A `from_header` type may have constructors, private members or no defaults. Generated code
// describes it through a shadow: a plain struct with the same layout and the schema's defaults.
namespace warren::detail {

/// The `T` that has the bytes of `shadow`.
template <class T, class Shadow>
constexpr T FromShadow(const Shadow& shadow) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    return std::bit_cast<T>(shadow);
  } else {
    T value{};
    std::memcpy(static_cast<void*>(&value), &shadow, sizeof(T));
    return value;
  }
}

/// `TypeLayout::defaults` for `T`.
template <class T, class Shadow>
const void* ShadowDefaultsOf(const TypeInfo& /*type*/) {
  static const T kDefaults = FromShadow<T>(Shadow{});
  return &kDefaults;
}

/// Like `kVectorOps`, for elements whose `T{}` does not hold their defaults.
template <class Vector, class Shadow>
inline constexpr ContainerOps kShadowVectorOps = {
    [](const void* list) { return static_cast<const Vector*>(list)->size(); },
    [](const FieldInfo&, void* list, std::size_t size) {
      static_cast<Vector*>(list)->resize(size, FromShadow<typename Vector::value_type>(Shadow{}));
    },
    [](void* list, std::size_t i) -> void* { return &(*static_cast<Vector*>(list))[i]; },
    nullptr,
    nullptr,
};

}  // namespace warren::detail
