#pragma once

#include <string>

namespace warren::platform {

struct LoadedSymbol {
  /// Null on failure.
  void* address = nullptr;
  /// Why, as a clause, if the system says.
  std::string failure = {};
};

/// Loads the shared library at `path` for the rest of the process's life, and finds a symbol that
/// it exports. A path that has been loaded before gives the same code, whatever the file now holds.
/// The library takes from the program whatever it lacks. On Windows that is done by rewriting the
/// file, which must therefore be a copy for this process alone.
LoadedSymbol LoadSymbol(const std::string& path, const char* name);

}  // namespace warren::platform
