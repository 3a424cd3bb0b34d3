#pragma once

#include <string_view>

#include "warren/detail/text.h"
#include "warren/diagnostic.h"

// How every module makes a diagnostic.
namespace warren::detail {

/// The message is the parts, as `Cat` joins them.
template <class... Parts>
[[gnu::cold]] Diagnostic Error(std::string_view code, const Parts&... parts) {
  return {.code = std::string(code), .message = Cat(parts...)};
}

Diagnostic At(SourceLocation location, Diagnostic diagnostic);
Diagnostic AsWarning(Diagnostic diagnostic);

}  // namespace warren::detail
