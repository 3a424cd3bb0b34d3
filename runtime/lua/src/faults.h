#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <span>
#include <string>
#include <string_view>

// Raises Lua errors, and finds where in which file one arose.
namespace warren::lua {

/// Why a call failed.
struct Fault {
  const char* code = nullptr;
  std::string message;
  /// 0 is unknown.
  int line = 0;
  /// The filename that the line is in. Empty is unknown.
  std::string file = {};
};

/// What Lua is told to call the file's code.
inline std::string ChunkNameOf(std::string_view filename) { return '@' + std::string(filename); }
/// The filename of the Lua function at the top. It lasts as long as that function.
std::string_view FileOfFunction(lua_State* lua);

/// A fault in the innermost function that is written in Lua, at the line that it is running.
Fault FaultHere(lua_State* lua, const char* code, std::string message);
/// Describes the error at the top of a thread that it has ended, and whose code is from `files`.
Fault DescribeError(lua_State* lua, std::span<const std::string> files);

/// Raises a Lua error at the line that the script is running.
[[noreturn]] void Raise(lua_State* lua, std::string_view message);
/// The same, where the function at the top starts.
[[noreturn]] void RaiseAtFunction(lua_State* lua, std::string_view message);

}  // namespace warren::lua
