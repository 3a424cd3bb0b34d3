#pragma once

#include <lauxlib.h>
#include <lua.h>

namespace warren::lua {

/// Gives `World` the calls that queue commands, such as `Spawn` and `Add`.
void OpenStructure(lua_State* lua);

}  // namespace warren::lua
