#include "warren/platform/library.h"

#include <cxxabi.h>
#include <dlfcn.h>

#include <cstdlib>
#include <memory>
#include <string_view>

namespace warren::platform {
namespace {

/// Why the last `dlopen` or `dlsym` failed, with a missing symbol as the source spells it.
std::string LoaderError() {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  const char* error = dlerror();
  std::string text = error != nullptr ? error : "";
  const std::size_t at = text.find(kUndefined);
  if (at == std::string::npos) return text;
  const std::string symbol = text.substr(at + kUndefined.size());
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return "it uses " + (name ? name.get() : symbol) + ", which the running program lacks";
}

}  // namespace

LoadedSymbol LoadSymbol(const std::string& path, const char* name) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, name) : nullptr;
  return {address, address == nullptr ? LoaderError() : std::string()};
}

}  // namespace warren::platform
