#pragma once

#include <array>
#include <optional>

#include "warren/reflection.h"

// Knows rotations and colours by their names and fields, so that a project's own are read as
// Warren's are.
namespace warren::authoring {

/// x, y, z and w; or red, green, blue and an alpha that may be null.
using Parts = std::array<const FieldInfo*, 4>;

std::optional<Parts> RotationParts(const TypeInfo& type);
std::optional<Parts> ColourParts(const TypeInfo& type);

/// x, y, z and w of the rotation that `euler` gives for those degrees.
std::array<double, 4> FromEuler(const std::array<double, 3>& degrees);

/// Describes the degrees of a turn, or a part of its axis.
inline constexpr FieldInfo kAnyReal = {.kind = FieldKind::kDouble};

}  // namespace warren::authoring
