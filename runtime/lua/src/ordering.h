#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <optional>

#include "warren/function_ref.h"

// Lua's own order of keys depends on addresses and the clock. This one is the same in every run:
// numbers, strings and booleans by value, then entities as they were met and tables as they were
// made. Any other key raises an error.
namespace warren::lua {

bool HasOrder(lua_State* lua, int key);

/// Pushes a list of the table's keys, and returns its length. `wanted` is asked about each, with
/// the key and its value at the top.
lua_Integer PushOrderedKeys(lua_State* lua, int table, FunctionRef<bool()> wanted = {});

/// Replaces the list of keys and the table at the top by a function that steps through the entries.
void MakeIterator(lua_State* lua);

int Pairs(lua_State* lua);
int Next(lua_State* lua);

/// The length of the table at that absolute index, if its keys are 1, 2, 3 and so on.
std::optional<lua_Integer> LengthOfList(lua_State* lua, int index);

}  // namespace warren::lua
