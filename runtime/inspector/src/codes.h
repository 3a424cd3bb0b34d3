#pragma once

#include <string_view>

#include "warren/errors.h"

namespace warren::inspector {

/// docs/errors/inspector.md explains each.
struct Code {
  static constexpr std::string_view kCannotListen = "W0801";
  static constexpr std::string_view kSecondInspector = "W0802";
  static constexpr std::string_view kInsideFrame = "W0803";
  static constexpr std::string_view kToken = "W0804";
  static constexpr std::string_view kForeign = "W0805";
  static constexpr std::string_view kBody = "W0806";
  static constexpr std::string_view kMalformed = "W0807";
  static constexpr std::string_view kNoSuchCall = "W0808";
  static constexpr std::string_view kNotPolled = "W0809";
  static constexpr std::string_view kGone = "W0810";
  static constexpr std::string_view kBadEdit = "W0811";
  static constexpr std::string_view kHead = "W0812";
  static constexpr std::string_view kNothingToDo = "W0813";
  static constexpr std::string_view kStalePlan = "W0814";
  static constexpr std::string_view kNoHistory = "W0815";
  static constexpr std::string_view kUnsaved = "W0816";
};

}  // namespace warren::inspector
