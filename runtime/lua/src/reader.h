#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "warren/field_access.h"

// Turns the values in messages into Lua values that the script owns.
namespace warren::lua {

/// Sets the global `Enums`.
void OpenEnums(lua_State* lua);

/// Pushes the table of the enum with that full name, or nil.
void PushEnumTable(lua_State* lua, std::string_view full_name);
/// The full name of the enum whose table is at `index`. It is empty for any other table.
std::string_view EnumOfTable(lua_State* lua, int index);

/// An entity that has gone is nil.
void PushScalar(lua_State* lua, const Scalar& scalar);
/// Replaces a nil at the top by `false`, since it would end a list, or drop a map's key or a
/// oneof's choice.
void KeepPlaceOfNil(lua_State* lua);

/// Pushes one value of a field. A message becomes a table.
void PushValue(lua_State* lua, const FieldInfo& field, const void* value);

/// Pushes a field that is present. A list or a map becomes a table.
void PushField(lua_State* lua, ConstView owner, const FieldInfo& field);

/// Pushes a table of the message's present fields. It knows its type: any other name is an error.
void PushMessage(lua_State* lua, ConstView message);

/// Gives the table at the top that knowledge.
void MakeMessageTable(lua_State* lua, const TypeInfo& type);

/// The type of such a table, or null for any other value.
const TypeInfo* TypeOfTable(lua_State* lua, int index);

}  // namespace warren::lua
