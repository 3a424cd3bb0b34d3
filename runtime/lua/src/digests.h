#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <cstdint>
#include <initializer_list>

// Digests that tell functions apart. They run under `Machine::Inspect`.
namespace warren::lua {

/// A digest of two numbers in that order.
inline std::uint64_t Combine(std::uint64_t first, std::uint64_t second) {
  for (const std::uint64_t part : {std::uint64_t{1}, second}) {
    first = ((first ^ (first >> 29U)) + part) * 0x9e3779b97f4a7c15U;
  }
  return first ^ (first >> 32U);
}

/// Of what the function at the top does, wherever its lines are. It is the same in every process.
std::uint64_t DigestOfCode(lua_State* lua);

/// Of how far the top level's coroutine or library iterator at the top has come. It is 0 for what
/// has no such state.
std::uint64_t DigestOfProgress(lua_State* lua);

}  // namespace warren::lua
