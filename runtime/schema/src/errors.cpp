#include "warren/errors.h"

#include <utility>

namespace warren {

Diagnostic At(SourceLocation location, Diagnostic diagnostic) {
  diagnostic.location = std::move(location);
  return diagnostic;
}

Diagnostic AsWarning(Diagnostic diagnostic) {
  diagnostic.severity = Severity::kWarning;
  return diagnostic;
}

}  // namespace warren
