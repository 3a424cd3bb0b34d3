#include "warren/platform/library.h"

#include <dlfcn.h>

#include <string_view>

#include "../missing_symbol.h"

namespace warren::platform {
namespace {

/// Why the last `dlopen` or `dlsym` failed.
std::string LoaderError() {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  const char* error = dlerror();
  std::string text = error != nullptr ? error : "";
  const std::size_t at = text.find(kUndefined);
  return at == std::string::npos ? text : LacksSymbol(text.substr(at + kUndefined.size()));
}

}  // namespace

LoadedSymbol LoadSymbol(const std::string& path, const char* name) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, name) : nullptr;
  return {address, address == nullptr ? LoaderError() : std::string()};
}

}  // namespace warren::platform
