#include "tables.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include <lualib.h>
#include "machine.h"
#include "views.h"

namespace warren::lua {
namespace {

void ChargeRange(lua_State* lua, lua_Integer first, lua_Integer last) {
  if (first > last) return;
  Charge(lua, static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first));
}

/// Asks only once, since `__len` need not give the same answer twice.
lua_Integer LengthOfList(lua_State* lua) {
  if (!IsView(lua, 1)) luaL_checktype(lua, 1, LUA_TTABLE);
  const lua_Integer length = luaL_len(lua, 1);
  luaL_argcheck(lua, length >= 0 && length < INT32_MAX, 1, "invalid length");
  return length;
}

lua_Integer PositionAt(lua_State* lua, int index, lua_Integer last) {
  const lua_Integer position = luaL_checkinteger(lua, index);
  luaL_argcheck(lua, position >= 1 && position <= last, index, "position out of bounds");
  return position;
}

/// A message that leaves a list, or that a comparison sees, is a copy.
void PushElementToMove(lua_State* lua, lua_Integer position) {
  lua_geti(lua, 1, position);
  if (IsView(lua, 1)) ReplaceViewByCopy(lua, -1);
}

/// Moves the last of a range of messages to its front, or the first to its end.
void RotateMessages(lua_State* lua, lua_Integer first, lua_Integer last, bool last_to_front) {
  if (first == last) return;
  std::vector<int> sources(static_cast<std::size_t>(last - first + 1));
  std::iota(sources.begin(), sources.end(), static_cast<int>(first));
  std::rotate(sources.begin(), last_to_front ? sources.end() - 1 : sources.begin() + 1,
              sources.end());
  MoveMessages(lua, 1, first, sources);
}

int Insert(lua_State* lua) {
  const int arguments = lua_gettop(lua);
  const lua_Integer end = LengthOfList(lua) + 1;
  if (arguments != 2 && arguments != 3) Raise(lua, "wrong number of arguments to 'insert'");
  const lua_Integer position = arguments == 3 ? PositionAt(lua, 2, end) : end;
  ChargeRange(lua, position, end);
  if (IsView(lua, 1) && position != end) {
    // Appending first makes every check before anything has moved.
    ReplaceViewByCopy(lua, -1);
    lua_pushvalue(lua, -1);
    lua_seti(lua, 1, end);
    if (ListOfMessagesAt(lua, 1) != nullptr) {
      RotateMessages(lua, position, end, /*last_to_front=*/true);
      return 0;
    }
  }
  for (lua_Integer i = end; i > position; --i) {
    lua_geti(lua, 1, i - 1);
    lua_seti(lua, 1, i);
  }
  lua_seti(lua, 1, position);
  return 0;
}

int Remove(lua_State* lua) {
  const lua_Integer length = LengthOfList(lua);
  const bool last = luaL_optinteger(lua, 2, length) == length;
  const lua_Integer position = last ? length : PositionAt(lua, 2, length + 1);
  ChargeRange(lua, position, length);
  PushElementToMove(lua, position);
  if (position < 1 || position > length) return 1;
  const FieldInfo* messages = ListOfMessagesAt(lua, 1);
  if (messages != nullptr && messages->shape == FieldShape::kList) {
    RotateMessages(lua, position, length, /*last_to_front=*/false);
    lua_pushnil(lua);
    lua_seti(lua, 1, length);
    return 1;
  }
  // Shortening first fails on a list of a fixed length before anything has moved.
  PushElementToMove(lua, length);
  lua_pushnil(lua);
  lua_seti(lua, 1, length);
  for (lua_Integer i = position; i < length; ++i) {
    if (i + 1 < length) {
      lua_geti(lua, 1, i + 1);
    } else {
      lua_pushvalue(lua, -1);
    }
    lua_seti(lua, 1, i);
  }
  lua_pop(lua, 1);
  return 1;
}

int Move(lua_State* lua) {
  ChargeRange(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
  return CallReplaced(lua);
}

int Concatenate(lua_State* lua) {
  lua_settop(lua, 4);
  if (lua_isnil(lua, 4)) {
    lua_pushinteger(lua, LengthOfList(lua));
    lua_replace(lua, 4);
  }
  ChargeRange(lua, luaL_optinteger(lua, 3, 1), luaL_checkinteger(lua, 4));
  return CallReplaced(lua);
}

/// Lua's own sort takes pivots from the clock, so equal elements would land differently each run.
int Sort(lua_State* lua) {
  constexpr int kLess = 2;
  constexpr int kElements = 3;
  constexpr std::uint64_t kCostOfElement = 4;
  const auto length = static_cast<std::size_t>(LengthOfList(lua));
  lua_settop(lua, kLess);
  if (!lua_isnil(lua, kLess)) luaL_checktype(lua, kLess, LUA_TFUNCTION);
  Charge(lua, length * kCostOfElement);
  lua_createtable(lua, static_cast<int>(length), 0);
  std::vector<int> order(length);
  std::iota(order.begin(), order.end(), 1);
  for (const int position : order) {
    PushElementToMove(lua, position);
    lua_rawseti(lua, kElements, position);
  }
  const auto less = [&](int a, int b) {
    Charge(lua, kCostOfElement);
    lua_settop(lua, kElements);
    lua_pushvalue(lua, kLess);
    lua_rawgeti(lua, kElements, a);
    lua_rawgeti(lua, kElements, b);
    if (lua_isnil(lua, kLess)) return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
    lua_call(lua, 2, 1);
    return lua_toboolean(lua, -1) != 0;
  };
  // Unlike std::stable_sort, merging stays within bounds when the script's order is inconsistent.
  std::vector<int> merged(length);
  for (std::size_t run = 1; run < length; run *= 2) {
    const auto at = [&](std::size_t i) { return order.data() + std::min(i, length); };
    for (std::size_t i = 0; i < length; i += 2 * run) {
      std::merge(at(i), at(i + run), at(i + run), at(i + 2 * run), &merged[i], less);
    }
    order.swap(merged);
  }
  if (ListOfMessagesAt(lua, 1) != nullptr) {
    if (length != 0) MoveMessages(lua, 1, 1, order);
    return 0;
  }
  lua_Integer place = 0;
  for (const int position : order) {
    lua_rawgeti(lua, kElements, position);
    lua_seti(lua, 1, ++place);
  }
  return 0;
}

}  // namespace

void OpenTables(lua_State* lua) {
  static constexpr luaL_Reg kOwn[] = {{"insert", Insert}, {"remove", Remove}, {"sort", Sort}, {}};
  luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
  luaL_setfuncs(lua, kOwn, 0);
  Replace(lua, "concat", Concatenate);
  Replace(lua, "move", Move);
  lua_pop(lua, 1);
}

}  // namespace warren::lua
