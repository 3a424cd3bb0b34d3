#pragma once

#include <lauxlib.h>
#include <lua.h>

namespace warren::lua {

/// Sets the global `require`. It keeps what files return in the library `kRequired`.
void OpenRequire(lua_State* lua);

}  // namespace warren::lua
