#pragma once

#include <lauxlib.h>
#include <lua.h>

namespace warren::lua {

/// Opens the parts of Lua's library that reach nothing outside the state. It replaces the functions
/// that would escape the limits, or give different results in another process.
void OpenSandbox(lua_State* lua);

}  // namespace warren::lua
