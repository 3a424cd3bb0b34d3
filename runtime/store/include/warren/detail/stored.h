#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "warren/detail/layout.h"

namespace warren {

/// C++ state that lives and moves with component `T`, and is never saved. Specialise it, as any
/// movable type, in the header that the schema's `include` option names.
template <class T>
struct RuntimeData;

}  // namespace warren

// A component is stored as its struct followed by its RuntimeData, so one pointer reaches both.
namespace warren::detail {

/// Tells an instance from any other that its world has had of the type.
using Birth = std::uint64_t;

template <class T>
constexpr bool HasRuntimeData() {
  return requires { sizeof(RuntimeData<T>); };
}

/// Whether more than its value says which instance of `T` it is, so that it ends with a `Birth`.
template <class T>
constexpr bool HasBirth() {
  return HasRuntimeData<T>() || HasTrait<T>(kOnActivateTrait) || HasTrait<T>(kOnLoadedTrait) ||
         HasTrait<T>(kOnDeactivateTrait);
}

constexpr std::size_t AlignUp(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

template <class T>
constexpr std::size_t RuntimeDataOffset() {
  return AlignUp(sizeof(T), alignof(RuntimeData<T>));
}

template <class T>
constexpr std::size_t StoredAlignment() {
  if constexpr (HasRuntimeData<T>()) {
    return alignof(T) > alignof(RuntimeData<T>) ? alignof(T) : alignof(RuntimeData<T>);
  } else {
    return alignof(T);
  }
}

/// Zero for a tag, which takes no storage.
template <class T>
constexpr std::size_t StoredSize() {
  if constexpr (HasRuntimeData<T>()) {
    return AlignUp(RuntimeDataOffset<T>() + sizeof(RuntimeData<T>) + sizeof(Birth),
                   StoredAlignment<T>());
  } else if constexpr (HasBirth<T>()) {
    return AlignUp(sizeof(T) + sizeof(Birth), alignof(T));
  } else {
    return std::is_empty_v<T> ? 0 : sizeof(T);
  }
}

template <class T>
RuntimeData<T>& RuntimeDataOf(T* value) {
  static_assert(HasTrait<T>(kRuntimeDataTrait) && HasRuntimeData<T>(),
                "warren: specialise RuntimeData<T> in the header that the schema's "
                "(nanopb_fileopt).include option names");
  return *std::launder(
      reinterpret_cast<RuntimeData<T>*>(reinterpret_cast<char*>(value) + RuntimeDataOffset<T>()));
}

}  // namespace warren::detail
