#pragma once

#include <string_view>

#include "warren/detail/compiler.h"
#include "warren/diagnostic.h"
#include "warren/text.h"

// How a module makes a diagnostic.
namespace warren {

/// The message is the parts, as `Cat` joins them.
template <class... Parts>
WARREN_GNU(cold)
Diagnostic Error(std::string_view code, const Parts&... parts) {
  return {.code = std::string(code), .message = Cat(parts...)};
}

/// The same diagnostic, at that place.
Diagnostic At(SourceLocation location, Diagnostic diagnostic);
/// The same diagnostic, which no longer fails a `Status`.
Diagnostic AsWarning(Diagnostic diagnostic);

}  // namespace warren
