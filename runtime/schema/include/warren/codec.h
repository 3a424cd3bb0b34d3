#pragma once

#include <string>
#include <string_view>

#include "warren/detail/function_ref.h"
#include "warren/entity.h"
#include "warren/result.h"
#include "warren/value.h"

namespace warren {

struct WriteOptions {
  /// Translates each non-null entity reference. Without it, the handle's bits are written.
  detail::FunctionRef<Entity(Entity)> references = {};
  /// Leaves out `transient` fields.
  bool skip_transient = false;
};

struct ReadOptions {
  /// Translates each non-null entity reference that is read.
  detail::FunctionRef<Entity(Entity)> references = {};
  /// For stored data: an unknown enum value or bad UTF-8 is a warning, and is kept.
  bool lenient = false;
  /// Also checks `min` and `max`; with `lenient`, as warnings.
  bool check_range = false;
};

/// Standard protobuf bytes. Every present field is written, zeros too.
std::string Encode(ConstView message, const WriteOptions& options = {});

/// Replaces `message` with its defaults overlaid by `bytes`. Every field is optional, and unknown
/// ones are skipped. Checks capacities, enums and UTF-8, and changes nothing on failure.
Status Decode(std::string_view bytes, View message, const ReadOptions& options = {});

}  // namespace warren
