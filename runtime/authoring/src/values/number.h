#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warren::authoring {

/// A number that stays exact over the whole range of both 64-bit integer types.
struct Number {
  static Number Whole(bool negative, std::uint64_t magnitude);
  static Number Whole(std::int64_t value);
  /// Whole when `value` is, and is small enough for a double to have held it exactly.
  static Number Real(double value);

  /// The low 64 bits of a whole number, in two's complement.
  std::uint64_t Bits() const { return negative ? ~magnitude + 1 : magnitude; }
  std::string ToString() const;

  /// The nearest double.
  double real = 0;
  /// Whether `negative` and `magnitude` hold the exact value.
  bool whole = false;
  bool negative = false;
  std::uint64_t magnitude = 0;
  /// Whether it came from `~`, `&` or `|`, so that an unsigned field takes its low bits.
  bool mask = false;
  /// Whether it is finite but too large for a double, or non-zero but too small.
  bool overflow = false;
};

/// Reads `10`, `010` (ten), `0x10`, `1e3`, `.5`, `1_000`, `1.0f`, `.inf` or `.nan`, with a sign.
std::optional<Number> ParseNumber(std::string_view text);

}  // namespace warren::authoring
