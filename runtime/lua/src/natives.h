#pragma once

#include <lauxlib.h>
#include <lua.h>

namespace warren::lua {

/// Sets the global `Native`, which has the functions that the game has bound.
void OpenNatives(lua_State* lua);

}  // namespace warren::lua
