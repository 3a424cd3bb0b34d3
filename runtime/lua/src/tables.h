#pragma once

#include <lauxlib.h>
#include <lua.h>

namespace warren::lua {

/// Opens `table`. Its loops count against the limit, its sort is stable, and views go with the
/// messages that it moves in a component's list.
void OpenTables(lua_State* lua);

}  // namespace warren::lua
