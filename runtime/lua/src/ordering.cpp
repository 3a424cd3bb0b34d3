#include "ordering.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "entities.h"
#include "machine.h"

namespace warren::lua {
namespace {

/// A key's kind, then its value. Numbers are split so that integers and floats compare exactly.
using Rank = std::tuple<int, lua_Number, lua_Integer, std::string_view>;

Rank RankOf(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNUMBER: {
      int exact = 0;
      const lua_Number number = lua_tonumber(lua, index);
      const lua_Integer integer = lua_tointegerx(lua, index, &exact);
      return {exact == 0 && number >= 0x1p63 ? 1 : 0, number, integer, {}};
    }
    case LUA_TSTRING:
      return {2, 0, 0, TextAt(lua, index)};
    case LUA_TBOOLEAN:
      return {3, 0, lua_toboolean(lua, index), {}};
    case LUA_TTABLE:
      return {5, 0, Machine::Of(lua).SerialOfTable(lua, index), {}};
    default:
      if (const EntityData* entity = EntityAt(lua, index)) return {4, 0, entity->serial, {}};
      Raise(lua, "a table whose keys are functions, coroutines or components has no order");
  }
}

int Step(lua_State* lua) {
  constexpr int kKeys = lua_upvalueindex(1);
  constexpr int kTable = lua_upvalueindex(2);
  constexpr int kPlace = lua_upvalueindex(3);
  for (lua_Integer i = lua_tointeger(lua, kPlace) + 1;; ++i) {
    lua_pushinteger(lua, i);
    lua_replace(lua, kPlace);
    if (lua_rawgeti(lua, kKeys, i) == LUA_TNIL) return 1;
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, kTable) != LUA_TNIL) return 2;
    lua_pop(lua, 2);  // The loop's body has removed it.
  }
}

}  // namespace

bool HasOrder(lua_State* lua, int key) {
  const int type = lua_type(lua, key);
  if (type == LUA_TUSERDATA) return EntityAt(lua, key) != nullptr;
  return type != LUA_TFUNCTION && type != LUA_TTHREAD;
}

lua_Integer PushOrderedKeys(lua_State* lua, int table, FunctionRef<bool()> wanted) {
  constexpr std::uint64_t kCostOfKey = 20;
  table = lua_absindex(lua, table);
  std::vector<std::pair<Rank, lua_Integer>> ranks;
  lua_newtable(lua);
  lua_pushnil(lua);
  while (lua_next(lua, table) != 0) {
    Charge(lua, kCostOfKey);
    const bool skipped = wanted && !wanted();
    lua_pop(lua, 1);
    if (skipped) continue;
    ranks.emplace_back(RankOf(lua, -1), ranks.size() + 1);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, ranks.back().second);
  }
  std::sort(ranks.begin(), ranks.end());
  lua_createtable(lua, static_cast<int>(ranks.size()), 0);
  lua_Integer place = 0;
  for (const auto& [rank, found_at] : ranks) {
    lua_rawgeti(lua, -2, found_at);
    lua_rawseti(lua, -2, ++place);
  }
  lua_remove(lua, -2);
  return static_cast<lua_Integer>(ranks.size());
}

std::optional<lua_Integer> LengthOfList(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) return {};
  lua_Integer count = 0;
  lua_Integer last = 0;
  for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    const lua_Integer key = lua_isinteger(lua, -2) != 0 ? lua_tointeger(lua, -2) : 0;
    last = std::max(last, key > 0 ? key : LUA_MAXINTEGER);
    ++count;
  }
  Charge(lua, static_cast<std::uint64_t>(count));
  return count == last ? std::optional(count) : std::nullopt;
}

void MakeIterator(lua_State* lua) {
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, Step, 3);
}

int Pairs(lua_State* lua) {
  luaL_checkany(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  PushOrderedKeys(lua, 1);
  lua_pushvalue(lua, 1);
  MakeIterator(lua);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

int Next(lua_State* lua) {
  constexpr int kBest = 3;
  constexpr std::uint64_t kCostOfKey = 4;
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  const Rank after = lua_isnil(lua, 2) ? Rank(-1, 0, 0, {}) : RankOf(lua, 2);
  Rank best;
  lua_pushnil(lua);
  lua_pushnil(lua);
  while (lua_next(lua, 1) != 0) {
    Charge(lua, kCostOfKey);
    lua_pop(lua, 1);
    const Rank rank = RankOf(lua, -1);
    if (rank <= after || (!lua_isnil(lua, kBest) && best < rank)) continue;
    best = rank;
    lua_copy(lua, -1, kBest);
  }
  if (lua_isnil(lua, kBest)) return 1;
  lua_pushvalue(lua, kBest);
  lua_rawget(lua, 1);
  return 2;
}

}  // namespace warren::lua
