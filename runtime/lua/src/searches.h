#pragma once

#include <lauxlib.h>
#include <lua.h>

namespace warren::lua {

/// Gives `World` the calls that find entities anywhere in it, such as `Query`.
void OpenSearches(lua_State* lua);

}  // namespace warren::lua
