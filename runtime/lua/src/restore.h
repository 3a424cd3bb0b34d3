#pragma once

#include "capture.h"

namespace warren::lua {

/// Marks on the objects of the variables that were restored.
struct Shortfall {
  /// Wanted, but could not be made: functions that the top level no longer makes, and views of
  /// what the schema lacks.
  std::vector<bool> gone;
  /// Elements of lists, of which it is not known what the edit has made.
  std::vector<bool> in_doubt;
};

/// Gives a script that has just run its top level the variables of the one before it, which must be
/// sound. It runs under `Machine::Inspect`.
Shortfall RestoreVariables(lua_State* lua, const TopLevel& top_level, const Variables& variables,
                           const History& history, bool edited);

}  // namespace warren::lua
