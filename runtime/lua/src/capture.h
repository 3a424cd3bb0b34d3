#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <map>
#include <vector>

#include "variables.h"

// Copies a script's variables out of Lua. These run under `Machine::Inspect`.
namespace warren::lua {

/// What a script's top level left behind. By it, later values are told from those that it gave.
struct TopLevel {
  struct Local {
    std::size_t object = 0;
    /// Among those of the function that `PushMade` gives for the object.
    int upvalue = 0;
  };

  Variables variables;
  /// In the order of their objects.
  std::vector<Local> locals;
  /// The `DigestOfProgress` of each object, unless it is 0.
  std::map<std::size_t, std::uint64_t> progress;
};

/// Call it once, when the top level has run.
TopLevel CaptureTopLevel(lua_State* lua);
/// Pushes one of the top level's objects, or nil if the script has let go of it. For a local, it
/// pushes a function that uses it.
void PushMade(lua_State* lua, std::size_t object);

/// The variables as they are now. It fills in all of `history` but its `code`, unless that is null.
Variables CaptureVariables(lua_State* lua, const TopLevel& top_level, History* history);

}  // namespace warren::lua
