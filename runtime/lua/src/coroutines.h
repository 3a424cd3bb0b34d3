#pragma once

#include <lauxlib.h>
#include <lua.h>

namespace warren::lua {

/// Sets the global `coroutine`, whose threads are held to the script's limits.
void OpenCoroutines(lua_State* lua);

}  // namespace warren::lua
