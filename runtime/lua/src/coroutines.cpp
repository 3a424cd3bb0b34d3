#include "coroutines.h"

#include <lualib.h>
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

/// What `resume` and `wrap` do with the values at the top, of which an error is one.
using Conclusion = int (*)(lua_State* lua, bool fine, int values);

/// Runs the thread at that index on the values at the top. Lua's own would let a script catch a
/// lack of memory. When the thread is paused, so is the one that resumed it.
template <Conclusion kConclude>
int RunThread(lua_State* lua, int index, int arguments) {
  lua_State* thread = lua_tothread(lua, index);
  Script& script = Script::Of(lua);
  lua_xmove(lua, thread, arguments);
  int results = 0;
  int status = lua_resume(thread, lua, arguments, &results);
  while (script.IsPaused() && lua_isyieldable(lua) == 0) {
    script.CancelPause();
    status = lua_resume(thread, lua, 0, &results);
  }
  if (script.IsPaused()) {
    return lua_yieldk(lua, 0, index, [](lua_State* same, int /*status*/, lua_KContext at) {
      return RunThread<kConclude>(same, static_cast<int>(at), 0);
    });
  }
  script.AfterCatch(lua, status);
  const bool fine = status == LUA_OK || status == LUA_YIELD;
  if (fine && lua_checkstack(lua, results + 1) == 0) {
    lua_pop(thread, results);
    Raise(lua, "too many results to resume");
  }
  lua_xmove(thread, lua, fine ? results : 1);
  return kConclude(lua, fine, fine ? results : 1);
}

template <Conclusion kConclude>
int ResumeThread(lua_State* lua, int index, int arguments) {
  lua_State* thread = lua_tothread(lua, index);
  if (lua_checkstack(thread, arguments) == 0) Raise(lua, "too many arguments to resume");
  auto& resumes = Script::Of(lua).resumes;
  if (const auto found = resumes.find(thread); found != resumes.end()) ++found->second;
  return RunThread<kConclude>(lua, index, arguments);
}

int ConcludeResume(lua_State* lua, bool fine, int values) {
  lua_pushboolean(lua, fine ? 1 : 0);
  lua_insert(lua, -values - 1);
  return values + 1;
}

int Resume(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTHREAD);
  return ResumeThread<ConcludeResume>(lua, 1, lua_gettop(lua) - 1);
}

int ConcludeWrapped(lua_State* lua, bool fine, int values) {
  if (fine) return values;
  if (lua_type(lua, -1) == LUA_TSTRING) {
    luaL_where(lua, 1);
    lua_insert(lua, -2);
    lua_concat(lua, 2);
  }
  return lua_error(lua);
}

/// What `wrap` returns. Its upvalue is the thread.
int ResumeWrapped(lua_State* lua) {
  return ResumeThread<ConcludeWrapped>(lua, lua_upvalueindex(1), lua_gettop(lua));
}

int Wrap(lua_State* lua) {
  Create(lua);
  lua_pushcclosure(lua, ResumeWrapped, 1);
  return 1;
}

/// A call's own thread yields only to be paused.
bool MayYield(lua_State* thread) {
  return lua_isyieldable(thread) != 0 && !Machine::Of(thread).IsOwnThread(thread);
}

int IsYieldable(lua_State* lua) {
  if (!lua_isnone(lua, 1)) luaL_checktype(lua, 1, LUA_TTHREAD);
  lua_pushboolean(lua, MayYield(lua_isnone(lua, 1) ? lua : lua_tothread(lua, 1)) ? 1 : 0);
  return 1;
}

int Yield(lua_State* lua) {
  if (!MayYield(lua)) Raise(lua, "yield works only directly inside a coroutine");
  Charge(lua, Machine::kCatchCost);
  return lua_yield(lua, lua_gettop(lua));
}

}  // namespace

void OpenCoroutines(lua_State* lua) {
  static constexpr luaL_Reg kOwn[] = {{"create", Create}, {"isyieldable", IsYieldable},
                                      {"resume", Resume}, {"wrap", Wrap},
                                      {"yield", Yield},   {}};
  luaL_requiref(lua, LUA_COLIBNAME, luaopen_coroutine, 1);
  luaL_setfuncs(lua, kOwn, 0);
  // Lua 5.4.4 does not limit how deep coroutines that close each other go on the C stack.
  lua_pushnil(lua);
  lua_setfield(lua, -2, "close");
  lua_pop(lua, 1);
}

}  // namespace warren::lua
