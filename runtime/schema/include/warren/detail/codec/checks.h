#pragma once

#include <optional>
#include <string>

#include "warren/detail/codec/slots.h"
#include "warren/field_access.h"

namespace warren::detail {

/// Why a field refuses a value.
struct Refusal {
  const char* code;
  /// Continues a sentence that starts with the field's path.
  std::string reason;
  /// Whether the field can hold the value all the same.
  bool storable = false;
  /// Whether it can hold all but the last byte, as of a string that was written unterminated.
  bool storable_if_cut = false;
};

/// Checks width, size, UTF-8 and enum membership, and `min` and `max` with `check_range`.
std::optional<Refusal> CheckValue(const FieldInfo& field, const Raw& value, bool check_range);

Refusal NestedTooDeep();
Refusal TooManyElements(const FieldInfo& field);

/// Converts `scalar` to the field's kind. The text of `raw` points into `scalar`.
std::optional<Refusal> ConvertScalar(const FieldInfo& field, const Scalar& scalar, Raw& raw);

}  // namespace warren::detail
