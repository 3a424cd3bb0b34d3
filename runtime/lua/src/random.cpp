#include "random.h"

#include <bit>

#include <lualib.h>
#include "script.h"
#include "warren/lua.h"

namespace warren::lua {
namespace {

/// One step of SplitMix64.
std::uint64_t Draw(std::uint64_t& state) {
  std::uint64_t bits = state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

std::uint64_t Mix(std::uint64_t seed, std::uint64_t value) {
  value ^= Draw(seed);
  return Draw(value);
}

/// One draw from the entity's stream. The script then has a sequence of its own, so that what it
/// seeds is repeated whatever systems draw, and leaves their numbers alone.
std::uint64_t FirstState(const Script& script) {
  return Mix(script.Options().random_seed, script.GetWorld().RandomOf(script.Self()).Next());
}

std::uint64_t& StateOf(lua_State* lua) {
  const Script& script = Script::Of(lua);
  script.CheckMayChangeWorld(lua, "use random numbers");
  Charge(lua, 1);
  return script.GetWorld().Modify<ScriptComponent>(script.Self())->random_state;
}

int Random(lua_State* lua) {
  const int arguments = lua_gettop(lua);
  if (arguments > 2) Raise(lua, "wrong number of arguments to 'random'");
  lua_Integer low = arguments == 2 ? luaL_checkinteger(lua, 1) : 1;
  lua_Integer high = arguments > 0 ? luaL_checkinteger(lua, arguments) : 1;
  if (arguments == 1 && high == 0) {
    low = LUA_MININTEGER;
    high = LUA_MAXINTEGER;
  }
  luaL_argcheck(lua, low <= high, arguments, "interval is empty");
  std::uint64_t& state = StateOf(lua);
  if (state == 0) state = FirstState(Script::Of(lua));
  if (arguments == 0) {
    lua_pushnumber(lua, static_cast<double>(Draw(state) >> 11U) * 0x1p-53);
    return 1;
  }
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  const int spare_bits = std::countl_zero(span | 1U);
  std::uint64_t offset = Draw(state) >> spare_bits;
  while (offset > span) offset = Draw(state) >> spare_bits;
  const std::uint64_t drawn = static_cast<std::uint64_t>(low) + offset;
  lua_pushinteger(lua, static_cast<lua_Integer>(drawn));
  return 1;
}

int RandomSeed(lua_State* lua) {
  if (lua_gettop(lua) == 0) {
    // At the top level, where it is a habit, the entity's sequence is its own already.
    if (!Script::Of(lua).IsAtTopLevel()) StateOf(lua) = 0;
    return 0;
  }
  const auto first = static_cast<std::uint64_t>(luaL_checkinteger(lua, 1));
  const auto second = static_cast<std::uint64_t>(luaL_optinteger(lua, 2, 0));
  StateOf(lua) = Mix(first, second);
  return 0;
}

}  // namespace

void OpenRandom(lua_State* lua) {
  static constexpr luaL_Reg kOwn[] = {{"random", Random}, {"randomseed", RandomSeed}, {}};
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
  luaL_setfuncs(lua, kOwn, 0);
  lua_pop(lua, 1);
}

}  // namespace warren::lua
