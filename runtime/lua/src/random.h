#pragma once

#include <lauxlib.h>
#include <lua.h>

namespace warren::lua {

/// Opens `math`, with a generator whose state is in the entity's `ScriptComponent`, so that it is
/// saved and hashed.
void OpenRandom(lua_State* lua);

}  // namespace warren::lua
