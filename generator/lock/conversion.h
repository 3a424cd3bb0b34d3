#pragma once

#include <cstdint>

#include "generator/lock/record.h"

namespace warren::generator {

enum class Conversion : std::uint8_t {
  kExact,
  /// From an integer to a real number, which a load refuses for the values that would be rounded.
  kExactUnlessLarge,
  kRefused,
};

/// What a load does with the stored values of a field whose type has changed. It leaves aside
/// capacities, the names of messages and the values of enums.
Conversion ConversionOf(const Lock::Field& before, const Lock::Field& now, bool untyped);

/// How many bits of an integer a `float` or a `double` holds.
std::uint32_t DigitsOf(const Lock::Field& real);

}  // namespace warren::generator
