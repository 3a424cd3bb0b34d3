#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <cstdint>
#include <string>
#include <string_view>

#include "warren/fields.h"

// Finds values inside messages by the names and keys that a script gives.
namespace warren::lua {

/// A list's index, from 1, or a map's key.
struct Subscript {
  bool operator==(const Subscript&) const = default;

  std::int64_t number = 0;
  std::string_view text = {};
};

/// A way into a message: the message itself, a field of an outer place, or an element of one.
struct Place {
  const Place* outer = nullptr;
  /// Of the outermost message.
  const TypeInfo* type = nullptr;
  const FieldInfo* field = nullptr;
  bool element = false;
  Subscript subscript = {};

  Place Field(const FieldInfo& inner) const { return {this, type, &inner}; }
  Place Element(Subscript key) const { return {this, type, field, true, key}; }
};

/// Raises an error that starts with the place's path, as in `Inventory.items[2].count`.
[[noreturn]] void RaiseAt(lua_State* lua, const Place& place, std::string_view problem);

inline bool IsMap(const FieldInfo& field) { return field.shape == FieldShape::kMap; }
inline bool IsContainer(const FieldInfo& field) {
  return field.shape == FieldShape::kList || field.shape == FieldShape::kArray || IsMap(field);
}
inline const FieldInfo& KeyFieldOf(const FieldInfo& map) { return *FindField(*map.message, 1); }
inline FieldKind KindOfSubscript(const FieldInfo& field) {
  return IsMap(field) ? KeyFieldOf(field).kind : FieldKind::kInt64;
}
/// The field that describes one value of a list or map.
inline const FieldInfo& ValueFieldOf(const FieldInfo& field) {
  return IsMap(field) ? *FindField(*field.message, 2) : field;
}

inline ConstView DefaultsOf(const TypeInfo& type) { return {type, type.layout.defaults(type)}; }
/// The part of a derived event that is its base.
ConstView BaseOf(ConstView event);

/// Visits each field of the message and of its bases, with the part that declares it.
void ForEachField(ConstView message, FunctionRef<void(ConstView, const FieldInfo&)> visit);
/// The field that the Lua string at `index` names in a message of `type` at `place`, or an error.
const FieldInfo& FieldNamed(lua_State* lua, int index, const TypeInfo& type, const Place& place);
/// The message, or the base of it that declares the field.
ConstView OwnerOf(ConstView message, const FieldInfo& field);
View MutableOwnerOf(View message, const FieldInfo& field);
/// Whether a field is anything but an unset optional field or an inactive member of a oneof.
bool IsPresent(ConstView owner, const FieldInfo& field);

/// Whether a script sees nil where the field is not present, and not its default.
inline bool IsNilWhenAbsent(const FieldInfo& field) {
  return field.shape == FieldShape::kOneof || field.recursive;
}

/// The Lua value at `index` as a subscript of the list or map at `place`, or an error.
Subscript SubscriptAt(lua_State* lua, int index, const Place& place);
/// The address of a list's element or a map's entry, or null.
const void* FindElement(lua_State* lua, ConstView owner, const FieldInfo& field, Subscript key);
void* FindMutableElement(lua_State* lua, View owner, const FieldInfo& field, Subscript key);
/// The address of the value in that element or entry.
const void* ValueIn(const FieldInfo& field, const void* element);

/// Roughly the memory that a message takes, with what it owns.
std::size_t SizeOf(ConstView message);

}  // namespace warren::lua
