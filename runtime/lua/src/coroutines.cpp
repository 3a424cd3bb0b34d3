#include "coroutines.h"

#include "script.h"

namespace warren::lua {
namespace {

int FinishCoroutine(lua_State* lua, int status, lua_KContext /*unused*/) {
  return status == LUA_OK || status == LUA_YIELD ? lua_gettop(lua) : lua_error(lua);
}

/// A thread that dies inside the hook would run its `__close` handlers with the hook still off.
/// Catching the error inside the thread switches the hook on again first.
int RunCoroutine(lua_State* lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  const int status = lua_pcallk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, 0, FinishCoroutine);
  return FinishCoroutine(lua, status, 0);
}

int Create(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TFUNCTION);
  // Each thread counts for itself, and may end before its first hook.
  Charge(lua, Machine::kHookPeriod);
  lua_settop(lua, 1);
  lua_pushcclosure(lua, RunCoroutine, 1);
  lua_State* thread = lua_newthread(lua);
  lua_insert(lua, 1);
  lua_xmove(lua, thread, 1);
  return 1;
}

/// Replaces the values at the top by what the thread yields or returns, and counts those. It gives
/// -1 and one value for an error. Lua's own would let a script catch a lack of memory.
int ResumeThread(lua_State* lua, lua_State* thread, int arguments) {
  if (lua_checkstack(thread, arguments) == 0) Raise(lua, "too many arguments to resume");
  Script& script = Script::Of(lua);
  if (const auto found = script.resumes.find(thread); found != script.resumes.end())
    ++found->second;
  lua_xmove(lua, thread, arguments);
  int results = 0;
  const int status = lua_resume(thread, lua, arguments, &results);
  script.AfterCatch(lua, status);
  const bool fine = status == LUA_OK || status == LUA_YIELD;
  if (fine && lua_checkstack(lua, results + 1) == 0) {
    lua_pop(thread, results);
    Raise(lua, "too many results to resume");
  }
  lua_xmove(thread, lua, fine ? results : 1);
  return fine ? results : -1;
}

int Resume(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTHREAD);
  const int results = ResumeThread(lua, lua_tothread(lua, 1), lua_gettop(lua) - 1);
  const int values = results < 0 ? 1 : results;
  lua_pushboolean(lua, results < 0 ? 0 : 1);
  lua_insert(lua, -values - 1);
  return values + 1;
}

/// What `wrap` returns. Its upvalue is the thread.
int ResumeWrapped(lua_State* lua) {
  const int results = ResumeThread(lua, lua_tothread(lua, lua_upvalueindex(1)), lua_gettop(lua));
  if (results >= 0) return results;
  if (lua_type(lua, -1) == LUA_TSTRING) {
    luaL_where(lua, 1);
    lua_insert(lua, -2);
    lua_concat(lua, 2);
  }
  return lua_error(lua);
}

int Wrap(lua_State* lua) {
  Create(lua);
  lua_pushcclosure(lua, ResumeWrapped, 1);
  return 1;
}

int Yield(lua_State* lua) {
  if (lua_isyieldable(lua) == 0) Raise(lua, "yield works only directly inside a coroutine");
  Charge(lua, Machine::kCatchCost);
  return lua_yield(lua, lua_gettop(lua));
}

}  // namespace

void OpenCoroutines(lua_State* lua) {
  static constexpr luaL_Reg kOwn[] = {
      {"create", Create}, {"resume", Resume}, {"wrap", Wrap}, {"yield", Yield}, {}};
  luaL_requiref(lua, LUA_COLIBNAME, luaopen_coroutine, 1);
  luaL_setfuncs(lua, kOwn, 0);
  // Lua 5.4.4 does not limit how deep coroutines that close each other go on the C stack.
  lua_pushnil(lua);
  lua_setfield(lua, -2, "close");
  lua_pop(lua, 1);
}

}  // namespace warren::lua
