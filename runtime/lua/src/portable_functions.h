#pragma once

#include <lua.h>

namespace warren::lua {

/// Replaces the functions of `math` whose results would depend on the C library.
void OpenPortableFunctions(lua_State* lua);

}  // namespace warren::lua
