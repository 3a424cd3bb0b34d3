#pragma once

#include <string>

#include "warren/codec.h"
#include "warren/field_access.h"

namespace warren {

/// Edits to one message, keyed by field number and applied in order.
///
/// The bytes are a protobuf message of the patched type, which merges as protobuf does: a scalar is
/// set, a message is edited, a list is appended to, and a map entry replaces that of its key. A
/// fixed array is written from its start. Two reserved field numbers, valid at any depth, add what
/// protobuf cannot say: 19001 (a field number) clears that field, and 19002 (a message of the same
/// type) removes the list elements and map keys that it holds. Joining two patches' bytes therefore
/// gives a patch that does the first and then the second.
struct ValuePatch {
  /// Sets a field, or appends one element to a list. `Apply` refuses a value that does not suit the
  /// field. A patch's first `Set` or `Edit` of a fixed array also resets the array.
  void Set(const FieldInfo& field, const Scalar& value);
  /// Edits a message field, or appends to a list or map an element made from its defaults.
  void Edit(const FieldInfo& field, const ValuePatch& nested);
  /// Empties a list or map, unsets an optional field or a oneof member, and resets anything else.
  void Clear(const FieldInfo& field);
  /// Removes every list element equal to one that `elements` would append, and its map keys.
  void Remove(const ValuePatch& elements);

  friend bool operator==(const ValuePatch&, const ValuePatch&) = default;

  std::string bytes;
};

/// The edits that turn `from` into `to`. Without a `from` (`ConstView{}`), the edits that turn any
/// message of the type into `to`. A list that differs is replaced whole.
ValuePatch Diff(ConstView from, ConstView to, const EncodeOptions& options = {});

/// Makes the checks of `Decode`, and changes nothing on failure.
Status Apply(const ValuePatch& patch, View message, const DecodeOptions& options = {});

}  // namespace warren
