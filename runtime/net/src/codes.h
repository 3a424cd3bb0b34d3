#pragma once

#include <string_view>

#include "warren/errors.h"

namespace warren::net {

/// docs/errors/net.md explains each.
struct Code {
  static constexpr std::string_view kAddress = "W0750";
  static constexpr std::string_view kBadOption = "W0751";
  static constexpr std::string_view kAlreadyNetworked = "W0752";
  static constexpr std::string_view kNotNow = "W0753";
  static constexpr std::string_view kUnknownClient = "W0754";
  static constexpr std::string_view kUnsendable = "W0755";
  static constexpr std::string_view kNotOwner = "W0756";
  static constexpr std::string_view kUnknownTemplate = "W0757";
  static constexpr std::string_view kUndeclaredSystems = "W0758";
  static constexpr std::string_view kBadKey = "W0759";
};

}  // namespace warren::net
