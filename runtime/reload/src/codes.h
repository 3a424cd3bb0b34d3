#pragma once

#include <string_view>

#include "warren/errors.h"

namespace warren::reload {

/// docs/errors/reload.md explains each.
struct Code {
  static constexpr std::string_view kNotBetweenFrames = "W0550";
  static constexpr std::string_view kBadOptions = "W0551";
  static constexpr std::string_view kNoSources = "W0552";
  static constexpr std::string_view kTemplateClash = "W0553";
  static constexpr std::string_view kTemplateGone = "W0554";
  static constexpr std::string_view kIncomplete = "W0555";
  static constexpr std::string_view kOtherModule = "W0556";
  static constexpr std::string_view kLayoutDiffers = "W0557";
  static constexpr std::string_view kCannotLoad = "W0558";
  static constexpr std::string_view kSystemsAtFault = "W0559";
};

}  // namespace warren::reload
