#include "searches.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "entities.h"
#include "ordering.h"
#include "script.h"
#include "warren/introspection.h"

namespace warren::lua {
namespace {

/// An argument that names one component, or a list of them.
std::vector<const TypeInfo*> ComponentsArgument(lua_State* lua, int index) {
  if (lua_type(lua, index) == LUA_TSTRING) return {&ComponentNamed(lua, index)};
  const std::optional<lua_Integer> count = LengthOfList(lua, index);
  luaL_argexpected(lua, count.has_value(), index, "a component's name or a list of them");
  std::vector<const TypeInfo*> types;
  for (lua_Integer i = 1; i <= count.value_or(0); ++i) {
    lua_rawgeti(lua, index, i);
    types.push_back(&ComponentNamed(lua, lua_gettop(lua)));
    lua_pop(lua, 1);
  }
  return types;
}

int QueryWorld(lua_State* lua) {
  constexpr std::uint64_t kCostOfQuery = 200;
  luaL_argcheck(lua, lua_gettop(lua) <= 2, 3, "give the names as lists: Query({with}, {without})");
  lua_settop(lua, 2);
  const World& world = Script::Of(lua).GetWorld();
  const std::vector<const TypeInfo*> with = ComponentsArgument(lua, 1);
  luaL_argcheck(lua, !with.empty(), 1, "a query needs a component");
  std::vector<const TypeInfo*> without;
  if (!lua_isnil(lua, 2)) without = ComponentsArgument(lua, 2);
  std::vector<Entity> found = EntitiesWith(world, with);
  Charge(lua, kCostOfQuery + found.size() * (with.size() + without.size()));
  std::erase_if(found, [&](Entity entity) {
    return std::ranges::any_of(
        without, [&](const TypeInfo* type) { return world.IsEnabled(entity, *type); });
  });
  PushEntities(lua, found);
  return 1;
}

}  // namespace

void OpenSearches(lua_State* lua) {
  static constexpr luaL_Reg kCalls[] = {{"Query", QueryWorld}, {}};
  AddToWorld(lua, kCalls);
}

}  // namespace warren::lua
