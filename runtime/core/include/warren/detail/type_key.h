#pragma once

#include "warren/reflection.h"

namespace warren::detail {

/// The compiler's name for a function whose only template argument is `S`.
template <class S>
constexpr const char* SignatureOf() {
#if defined(_MSC_VER) && !defined(__clang__)
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;
#endif
}

/// Stands for a C++ type by its name, so that it is the same in a library that is loaded later.
template <class T>
inline constexpr TypeId kKeyOf = TypeIdOf(SignatureOf<T>());

/// Stands for a C++ type by its own address, which needs no RTTI and is the same with any compiler.
struct ServiceKey {
  bool operator==(const ServiceKey& other) const {
#if defined(_WIN32)
    // Each DLL has its own copy. Types that are local to a file or a function may share a name.
    const std::string_view name = signature;
    if (id == other.id && name.find("anonymous") == name.npos && name.find(")::") == name.npos &&
        name.find("'::") == name.npos) {
      return true;
    }
#endif
    return this == &other;
  }

  const char* signature;
  TypeId id;
};

template <class Service>
inline constexpr ServiceKey kServiceKey = {SignatureOf<Service>(), kKeyOf<Service>};

}  // namespace warren::detail
