#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "values/piece.h"
#include "warren/function_ref.h"
#include "warren/json.h"

namespace warren::authoring {

/// Describes a message with `.proto` field names, its defaults filled in and enums by name.
struct ValuePrinter {
  Json Message(ConstView message, const std::string& prefix = {}) const;
  Json Element(const FieldInfo& field, const void* value) const;

  /// Spells a reference that is not null.
  FunctionRef<std::string(Entity)> path = {};
  /// When set, a field that is not among these is left out.
  const Origins* only = nullptr;
  /// When set, it is called for each scalar, list and map, and may comment on it.
  FunctionRef<void(const std::string& path, Json& value)> annotate = {};
  /// Leaves out an unset optional field, and prints an empty map as `[]`, which empties one.
  bool exact = false;
  /// Prints for a program, as `ToJson` says, where a template has friendlier spellings.
  bool literal = false;
  /// When set, a reference that awaits one of these lasting names shows it.
  const std::unordered_map<std::uint64_t, std::string>* lasting_names = nullptr;

 private:
  /// Whether a value of the field is printed as an object of its own fields.
  bool HasMembers(const FieldInfo& field) const;
  void AddFields(ConstView message, const std::string& prefix, Json& out) const;
  Json Field(ConstView message, const FieldInfo& field) const;
};

}  // namespace warren::authoring
