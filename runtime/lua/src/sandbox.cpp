#include "sandbox.h"

#include <cmath>
#include <new>

#include <lualib.h>
#include "machine.h"
#include "ordering.h"
#include "tables.h"
#include "warren/lua.h"
#include "warren/platform/terminal.h"

namespace warren::lua {
namespace {

/// As `tostring`, but never with an address.
std::string_view PushAsText(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  const bool has_address = type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD;
  if (has_address && luaL_callmeta(lua, index, "__tostring") != 0) return TextAt(lua, -1);
  if (type == LUA_TTABLE) {
    PushText(lua, "table: " + std::to_string(Machine::Of(lua).SerialOfTable(lua, index)));
  } else if (has_address) {
    lua_pushstring(lua, lua_typename(lua, type));
  } else if (type == LUA_TNUMBER && std::isnan(lua_tonumber(lua, index))) {
    lua_pushstring(lua, "nan");  // Processors differ in the sign that they give it.
  } else {
    luaL_tolstring(lua, index, nullptr);
  }
  return TextAt(lua, -1);
}

int ToString(lua_State* lua) {
  luaL_checkany(lua, 1);
  PushAsText(lua, 1);
  return 1;
}

int Print(lua_State* lua) {
  constexpr std::uint64_t kCost = 1000;
  Charge(lua, kCost);
  std::string line;
  for (int i = 1, count = lua_gettop(lua); i <= count; ++i) {
    const std::string_view text = PushAsText(lua, i);
    Charge(lua, text.size());
    line.append(i > 1 ? "\t" : "").append(text);
    lua_pop(lua, 1);
  }
  if (const auto& listener = Machine::Of(lua).Options().on_print) {
    try {
      listener(line);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (...) {
      Raise(lua, "on_print threw an exception");
    }
  } else {
    line += '\n';
    platform::WriteOutput(line);
  }
  return 0;
}

int Format(lua_State* lua) {
  luaL_checkstring(lua, 1);
  const std::string_view format = TextAt(lua, 1);
  int argument = 1;
  for (std::size_t at = format.find('%'); at != std::string_view::npos;
       at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == std::string_view::npos) break;
    if (format[at] == '%') continue;
    if (format[at] == 'p') Raise(lua, "%p gives an address, which differs from run to run");
    if (++argument <= lua_gettop(lua) && format[at] == 's') {
      PushAsText(lua, argument);
      lua_replace(lua, argument);
    }
  }
  return CallReplaced(lua);
}

int Repeat(lua_State* lua) {
  // Lua would count to any number, and the memory limit does not stop it when there is no text.
  std::size_t size = 0;
  std::size_t separator_size = 0;
  luaL_checklstring(lua, 1, &size);
  luaL_checkinteger(lua, 2);
  luaL_optlstring(lua, 3, "", &separator_size);
  if (size + separator_size != 0) return CallReplaced(lua);
  lua_settop(lua, 1);
  return 1;
}

/// Gives the sizes that C's `long` and `size_t` have on 64-bit Linux, and then packs or unpacks.
int PackWithFixedSizes(lua_State* lua) {
  luaL_checkstring(lua, 1);
  const std::string_view format = TextAt(lua, 1);
  std::string fixed;
  for (std::size_t i = 0; i < format.size(); ++i) {
    const char option = format[i];
    const bool sized = i + 1 < format.size() && format[i + 1] >= '0' && format[i + 1] <= '9';
    fixed += option == 'l' ? 'i' : option == 'L' || option == 'T' ? 'I' : option;
    if (fixed.back() != option) fixed += "8 ";
    if (!sized && (option == 's' || option == '!')) fixed += '8';
  }
  PushText(lua, fixed);
  lua_replace(lua, 1);
  return CallReplaced(lua);
}

int SetMetatable(lua_State* lua) {
  // A finaliser runs without the hook, and both depend on when garbage is collected.
  for (const char* key : {"__gc", "__mode"}) {
    if (!lua_istable(lua, 2)) break;
    lua_pushstring(lua, key);
    if (lua_rawget(lua, 2) != LUA_TNIL) Raise(lua, std::string("a script cannot use ") + key);
    lua_pop(lua, 1);
  }
  return CallReplaced(lua);
}

/// Runs the message handler in its upvalue, unless a limit raised the error: Lua would then run
/// the handler inside the hook, where nothing counts its instructions.
int HandleMessage(lua_State* lua) {
  if (Machine::Of(lua).Stopping()) return 1;
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, lua_gettop(lua) - 1, 1);
  return 1;
}

/// Turns a call that is protected, and below which `base` values wait, into the results of `pcall`.
int FinishProtected(lua_State* lua, int status, lua_KContext base) {
  const bool fine = status == LUA_OK || status == LUA_YIELD;
  Machine::Of(lua).AfterCatch(lua, status);
  luaL_checkstack(lua, 1, nullptr);
  lua_pushboolean(lua, fine ? 1 : 0);
  lua_insert(lua, static_cast<int>(base) + 1);
  return lua_gettop(lua) - static_cast<int>(base);
}

int ProtectedCall(lua_State* lua) {
  luaL_checkany(lua, 1);
  const int status = lua_pcallk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, 0, FinishProtected);
  return FinishProtected(lua, status, 0);
}

int ProtectedCallWithHandler(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_pushcclosure(lua, HandleMessage, 1);
  lua_insert(lua, 1);
  lua_remove(lua, 3);
  const int status = lua_pcallk(lua, lua_gettop(lua) - 2, LUA_MULTRET, 1, 1, FinishProtected);
  return FinishProtected(lua, status, 1);
}

/// Lua makes the metatable of its text buffers on their first use. Left until then, it would take a
/// table's serial, and stay half made if memory ran out.
void PrepareBuffers(lua_State* lua) {
  const UncountedTables uncounted(lua);
  luaL_Buffer buffer;
  luaL_buffinitsize(lua, &buffer, sizeof buffer);
  luaL_pushresult(&buffer);
}

void Remove(lua_State* lua, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
}

}  // namespace

void OpenSandbox(lua_State* lua) {
  const int top = lua_gettop(lua);
  luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
  Remove(lua, {"collectgarbage", "dofile", "load", "loadfile", "warn"});
  static constexpr luaL_Reg kBase[] = {{"next", Next},
                                       {"pairs", Pairs},
                                       {"pcall", ProtectedCall},
                                       {"print", Print},
                                       {"tostring", ToString},
                                       {"xpcall", ProtectedCallWithHandler},
                                       {}};
  luaL_setfuncs(lua, kBase, 0);
  Replace(lua, "setmetatable", SetMetatable);

  luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
  Remove(lua, {"dump"});
  Replace(lua, "format", Format);
  Replace(lua, "rep", Repeat);
  for (const char* name : {"pack", "packsize", "unpack"}) Replace(lua, name, PackWithFixedSizes);

  luaL_requiref(lua, LUA_UTF8LIBNAME, luaopen_utf8, 1);
  OpenTables(lua);
  PrepareBuffers(lua);
  lua_settop(lua, top);
}

}  // namespace warren::lua
