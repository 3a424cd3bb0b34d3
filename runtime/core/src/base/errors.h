#pragma once

#include <string_view>

#include "warren/entity.h"
#include "warren/errors.h"
#include "warren/reflection.h"

namespace warren::detail {

/// The diagnostics of a world. docs/errors/ explains each.
struct Code {
  static constexpr std::string_view kStaleHandle = "W0401";
  static constexpr std::string_view kCycle = "W0402";
  static constexpr std::string_view kRootIsFixed = "W0403";
  static constexpr std::string_view kAlreadyThere = "W0404";
  static constexpr std::string_view kNotThere = "W0405";
  static constexpr std::string_view kUnknownType = "W0406";
  static constexpr std::string_view kNotNow = "W0407";
  static constexpr std::string_view kCascade = "W0408";
  static constexpr std::string_view kBadTime = "W0409";
  static constexpr std::string_view kImpossibleOrder = "W0410";
  static constexpr std::string_view kDuplicateSystem = "W0411";
  static constexpr std::string_view kUnknownSystem = "W0412";
  static constexpr std::string_view kMisplacedRuntimeData = "W0413";
  static constexpr std::string_view kUnknownTemplate = "W0414";
  static constexpr std::string_view kTemplateClash = "W0415";
  static constexpr std::string_view kNotSpawnable = "W0416";
  static constexpr std::string_view kMissingTarget = "W0417";
  static constexpr std::string_view kMalformedPatch = "W0418";
  static constexpr std::string_view kTooManyEntities = "W0419";
  static constexpr std::string_view kTooManyTerms = "W0420";
  static constexpr std::string_view kUndeliveredException = "W0422";
  static constexpr std::string_view kCheckpoint = "W0423";
  static constexpr std::string_view kBadEdit = "W0424";
  static constexpr std::string_view kNameTaken = "W0425";
  static constexpr std::string_view kNotALink = "W0426";
  static constexpr std::string_view kQueryText = "W0427";
};

[[noreturn]] void Abort(const std::string& message);

Diagnostic StaleHandle(std::string_view call, Entity entity);
Diagnostic StaleEventTarget(const TypeInfo& event, Entity entity);
Diagnostic RootIsFixed(std::string_view call);
Diagnostic Cycle(std::string_view call, bool under_itself);
Diagnostic UnknownType(const TypeInfo& type);
Diagnostic MisplacedRuntimeData(const TypeInfo& type);

}  // namespace warren::detail
