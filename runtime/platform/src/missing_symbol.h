#pragma once

#include <cstdlib>
#include <memory>
#include <string>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace warren::platform {

/// The clause for a library that needs `symbol`, with that as the source spells it.
inline std::string LacksSymbol(std::string symbol) {
#if __has_include(<cxxabi.h>)
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (name) symbol = name.get();
#endif
  return "it uses " + symbol + ", which the running program lacks";
}

}  // namespace warren::platform
