#pragma once

#include <lua.hpp>

namespace warren::lua {

/// Opens `table`. Its loops count against the limit, its sort is stable, and it moves the messages
/// in a component's list by value.
void OpenTables(lua_State* lua);

}  // namespace warren::lua
