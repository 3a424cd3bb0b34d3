#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "warren/detail/codec/records.h"
#include "warren/function_ref.h"
#include "warren/nesting.h"

// The fields of a saved value, as bytes.
namespace warren::detail::save {

/// Patches that give one value when they are applied in order.
using Pieces = std::span<const std::string_view>;

struct StoredField {
  bool cleared = false;
  /// Those that follow its last clear.
  std::vector<Record> records = {};
};

using StoredFields = std::map<std::uint32_t, StoredField>;

/// Fails on bytes that are not protobuf.
bool SplitFields(Pieces pieces, StoredFields& fields);
void CopyStoredField(WireWriter& out, std::uint32_t number, const StoredField& field);

/// The pieces of each value of a message field.
std::vector<std::vector<std::string_view>> MessagesOf(const StoredField& field, bool repeated);

/// The stored type of the values of a message field: null if they were no messages, and one with
/// no fields if `stored` does not list it.
const TypeInfo* StoredTypeOf(const TypeInfo& stored, const FieldInfo& field);

/// Whether the type neither has nor reserves the number.
bool IsUnknown(const TypeInfo& type, std::uint32_t number);

/// Is given a type, how it was stored, and a number that is unknown to it.
using UnknownField = FunctionRef<void(const TypeInfo&, const TypeInfo&, std::uint32_t)>;

/// Whether the patch has a field, at any depth, that is unknown to `type`.
bool HoldsUnknown(const TypeInfo& stored, const TypeInfo& type, std::string_view patch,
                  UnknownField note = {}, Nesting nesting = {});

}  // namespace warren::detail::save
