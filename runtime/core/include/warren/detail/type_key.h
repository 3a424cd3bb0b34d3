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

}  // namespace warren::detail
