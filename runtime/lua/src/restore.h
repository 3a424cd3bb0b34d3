#pragma once

#include "capture.h"

namespace warren::lua {

/// Gives a script that has just run its top level the variables of the one before it, which must be
/// sound. It runs under `Machine::Inspect`. Returns which of their objects were wanted but could
/// not be made: functions that the top level no longer makes, and views of what the schema lacks.
std::vector<bool> RestoreVariables(lua_State* lua, const TopLevel& top_level,
                                   const Variables& variables, const History& history, bool edited);

}  // namespace warren::lua
