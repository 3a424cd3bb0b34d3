#pragma once

#include <string_view>

#include "warren/errors.h"

namespace warren::replay {

/// docs/errors/replay.md explains each.
struct Code {
  static constexpr std::string_view kMalformed = "W0540";
  static constexpr std::string_view kUnfit = "W0541";
  static constexpr std::string_view kDiffers = "W0542";
  static constexpr std::string_view kNotHeld = "W0543";
  static constexpr std::string_view kNoRoom = "W0544";
  static constexpr std::string_view kBadArgument = "W0545";
};

}  // namespace warren::replay
