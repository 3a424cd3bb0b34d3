#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <cstdint>
#include <string_view>

#include "variables.h"

// The tables that every script starts with, and what the sandbox has put in them.
namespace warren::lua {

/// The first objects of every capture. The last three only cache what the schema holds.
inline constexpr std::string_view kLibraries[] = {"_G",    "coroutine", "math",  "string",
                                                  "table", "utf8",      "World", kRequired,
                                                  "Enums", "Events",    "Native"};
inline constexpr std::size_t kLibraryCount = std::size(kLibraries);
inline constexpr std::size_t kLibrariesWithVariables = kLibraryCount - 3;

/// Call it once the environment is complete, before any of the script runs.
void NoteLibraries(lua_State* lua);
/// Pushes the table of that name, such as `_G` or `math`, or nil.
void PushLibrary(lua_State* lua, std::string_view name);
/// A digest of the name that the sandbox has for the C function at the top, or 0.
std::uint64_t NameInSandbox(lua_State* lua);
/// Whether the key and value at the top are as the sandbox put them in that library.
bool IsSandboxEntry(lua_State* lua, std::size_t library);

}  // namespace warren::lua
