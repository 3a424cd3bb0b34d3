#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "warren/entity.h"
#include "warren/function_ref.h"
#include "warren/result.h"
#include "warren/value.h"

namespace warren {

/// Borrows a callable from `Entity` to `Entity`. A temporary is refused, since options that have a
/// name would outlive it.
class ReferenceTranslator : public FunctionRef<Entity(Entity)> {
 public:
  ReferenceTranslator() = default;
  ReferenceTranslator(FunctionRef borrowed) : FunctionRef(borrowed) {}
  template <class F>
  requires(!std::is_base_of_v<FunctionRef, F>) ReferenceTranslator(F& callable)
      : FunctionRef(callable) {}
};

struct EncodeOptions {
  /// Translates each non-null entity reference. Without it, the handle's bits are written.
  ReferenceTranslator references = {};
  /// Leaves out `transient` fields.
  bool skip_transient = false;
};

struct DecodeOptions {
  /// Translates each non-null entity reference that is read.
  ReferenceTranslator references = {};
  /// For stored data: an unknown enum value or bad UTF-8 is a warning, and is kept.
  bool lenient = false;
  /// Also checks `min` and `max`; with `lenient`, as warnings.
  bool check_range = false;
};

/// Standard protobuf bytes. Every present field is written, zeros too. Where a default has been
/// emptied or unset, they also hold a patch's clear, which other decoders skip.
std::string Encode(ConstView message, const EncodeOptions& options = {});

/// Replaces `message` with its defaults overlaid by `bytes`. Every field is optional, and unknown
/// ones are skipped. Checks capacities, enums and UTF-8, and changes nothing on failure.
Status Decode(std::string_view bytes, View message, const DecodeOptions& options = {});

}  // namespace warren
