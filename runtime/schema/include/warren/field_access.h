#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "warren/entity.h"
#include "warren/result.h"
#include "warren/value.h"

namespace warren {

/// One value of any field kind but a message. An enum is its number; bytes are a string.
using Scalar = std::variant<bool, std::int64_t, std::uint64_t, double, std::string, Entity>;

/// Reads the value at `path`: `material.fBounciness`, `m[3]`, `scores[alice]`.
Result<Scalar> GetField(ConstView message, std::string_view path);

/// Writes the value at `path`, marking optional fields and oneof members along it present. The
/// index just past a list's end appends, and a new map key inserts. An enum also takes its name.
/// Fails, changing nothing, on a bad path or a value that the field or its `min` and `max` refuse.
Status SetField(View message, std::string_view path, const Scalar& value);

}  // namespace warren
