#include "searches.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "entities.h"
#include "ordering.h"
#include "places.h"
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

int ListReferrers(lua_State* lua) {
  const Entity target = EntityArgument(lua, 1);
  luaL_checktype(lua, 2, LUA_TSTRING);
  luaL_checktype(lua, 3, LUA_TSTRING);
  const TypeInfo& type = ComponentNamed(lua, 2);
  const Place place = {.type = &type};
  const FieldInfo& field = FieldNamed(lua, 3, type, place);
  if (field.link == LinkRule::kNone) {
    RaiseAt(lua, place.Field(field), "is no link; give it the option (warren.field).link");
  }
  PushEntities(lua, Script::Of(lua).GetWorld().Referrers(target, type, field));
  return 1;
}

int FindByLastingName(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TSTRING);
  const std::string_view name = TextAt(lua, 1);
  Charge(lua, name.size());
  PushEntity(lua, Script::Of(lua).GetWorld().FindNamed(name));
  return 1;
}

}  // namespace

void OpenSearches(lua_State* lua) {
  static constexpr luaL_Reg kCalls[] = {
      {"FindNamed", FindByLastingName}, {"Query", QueryWorld}, {"Referrers", ListReferrers}, {}};
  AddToWorld(lua, kCalls);
}

}  // namespace warren::lua
