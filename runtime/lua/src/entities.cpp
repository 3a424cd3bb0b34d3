#include "entities.h"

#include <new>

#include "events.h"
#include "places.h"
#include "script.h"
#include "views.h"
#include "warren/introspection.h"
#include "warren/schema.h"

namespace warren::lua {
namespace {

// The registry's keys.
constexpr char kMetatableKey = 0;
/// Each entity that the script has met, by its bits.
constexpr char kKnownKey = 0;
/// What the names that follow an entity mean: a method, or the type of a component.
constexpr char kMembersKey = 0;

constexpr std::uint64_t kCostOfStep = 10;

World& WorldOf(lua_State* lua) { return Script::Of(lua).GetWorld(); }

void PushNewEntity(lua_State* lua, Entity entity) {
  const EntityData data = {entity, ++Script::Of(lua).entities_met};
  new (lua_newuserdatauv(lua, sizeof data, 0)) EntityData(data);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kMetatableKey);
  lua_setmetatable(lua, -2);
}

/// Drops the dead from the table at the top. No call can give the script one of them again.
void ForgetDead(lua_State* lua) {
  constexpr lua_Integer kLeastInterval = 64;
  lua_Integer alive = 0;
  lua_pushnil(lua);
  while (lua_next(lua, -2) != 0) {
    const bool exists = ExistsOrWill(WorldOf(lua), EntityAt(lua, -1)->entity);
    lua_pop(lua, 1);
    if (exists) {
      ++alive;
      continue;
    }
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, -4);
  }
  Script& script = Script::Of(lua);
  script.next_sweep = script.entities_met + alive + kLeastInterval;
}

/// Pushes the method that the string at `name` means, or else the type of the component.
const TypeInfo* PushMember(lua_State* lua, int name) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kMembersKey);
  lua_pushvalue(lua, name);
  if (lua_rawget(lua, -2) != LUA_TNIL) return AddressAt<TypeInfo>(lua, -1);
  const Result<const TypeInfo*> type = ResolveType(lua, name, TypeKind::kComponent);
  if (!type) Raise(lua, type.Diagnostics().front().message);
  if (!(*type)->lua_generate) RaiseAt(lua, {.type = *type}, "needs the option lua_generate");
  lua_pushvalue(lua, name);
  PushAddress(lua, *type);
  lua_rawset(lua, -4);
  return *type;
}

int Index(lua_State* lua) {
  const TypeInfo* type = PushMember(lua, 2);
  if (type == nullptr) return 1;
  const World& world = WorldOf(lua);
  const Entity entity = static_cast<EntityData*>(lua_touserdata(lua, 1))->entity;
  const bool there = world.IsEnabled(entity, *type);
  if (!type->multi) {
    if (there) PushView(lua, entity, *type, 0);
    return there ? 1 : 0;
  }
  lua_newtable(lua);
  for (std::size_t i = 0; there && world.Get(entity, *type, i).data != nullptr; ++i) {
    PushView(lua, entity, *type, i);
    lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
  }
  return 1;
}

int AssignInEntity(lua_State* lua) {
  const Entity entity = CheckEntity(lua, 1);
  const TypeInfo& type = ComponentNamed(lua, 2);
  if (lua_isnil(lua, 3) || !WorldOf(lua).IsEnabled(entity, type)) {
    RaiseAt(lua, {.type = &type},
            "cannot be added or removed by assignment; use World.Set or World.Remove");
  }
  if (type.multi) RaiseAt(lua, {.type = &type}, "is multi; write the fields of its instances");
  AssignComponent(lua, entity, type, 3);
  return 0;
}

int Describe(lua_State* lua) {
  const std::string name = NameOf(WorldOf(lua), CheckEntity(lua, 1));
  PushText(lua, name.empty() ? "entity" : "entity: " + name);
  return 1;
}

int Exists(lua_State* lua) {
  lua_pushboolean(lua, WorldOf(lua).Exists(CheckEntity(lua, 1)) ? 1 : 0);
  return 1;
}

int Parent(lua_State* lua) {
  PushEntity(lua, WorldOf(lua).Parent(CheckEntity(lua, 1)));
  return 1;
}

int Children(lua_State* lua) {
  const Entity parent = CheckEntity(lua, 1);
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const Entity child : WorldOf(lua).Children(parent)) {
    Charge(lua, kCostOfStep);
    PushEntity(lua, child);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int Find(lua_State* lua) {
  const Entity from = CheckEntity(lua, 1);
  const std::string_view path = TextAt(lua, 2);
  Charge(lua, kCostOfStep * path.size());
  PushEntity(lua, WorldOf(lua).Find(from, path));
  return 1;
}

int Nearest(lua_State* lua) {
  Entity entity = CheckEntity(lua, 1);
  lua_settop(lua, 2);
  const TypeInfo& type = ComponentNamed(lua, 2);
  const World& world = WorldOf(lua);
  for (; entity && !world.IsEnabled(entity, type); entity = world.Parent(entity)) {
    Charge(lua, kCostOfStep);
  }
  PushEntity(lua, entity);
  return 1;
}

int Root(lua_State* lua) {
  PushEntity(lua, WorldOf(lua).Root());
  return 1;
}

int Time(lua_State* lua) {
  lua_pushnumber(lua, WorldOf(lua).Time());
  return 1;
}

}  // namespace

void OpenEntities(lua_State* lua) {
  static constexpr luaL_Reg kMetamethods[] = {
      {"__index", Index}, {"__newindex", AssignInEntity}, {"__tostring", Describe}, {}};
  static constexpr luaL_Reg kMethods[] = {{"Children", Children},
                                          {"Exists", Exists},
                                          {"Find", Find},
                                          {"Nearest", Nearest},
                                          {"Parent", Parent},
                                          {"Send", Send},
                                          {}};
  static constexpr luaL_Reg kWorld[] = {
      {"Broadcast", Broadcast}, {"Root", Root}, {"Time", Time}, {}};
  PushSealedMetatable(lua, "entity", kMetamethods);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kMetatableKey);
  luaL_newlib(lua, kMethods);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kMembersKey);
  lua_newtable(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kKnownKey);
  luaL_newlib(lua, kWorld);
  lua_setglobal(lua, "World");
  PushEntity(lua, Script::Of(lua).Self());
  lua_setglobal(lua, "self");
}

void AddToWorld(lua_State* lua, const luaL_Reg* calls) {
  PushGlobal(lua, "World");
  luaL_setfuncs(lua, calls, 0);
  lua_pop(lua, 1);
}

bool ExistsOrWill(const World& world, Entity entity) {
  return world.Exists(entity) || IsPromised(world, entity);
}

const TypeInfo& ComponentNamed(lua_State* lua, int name) {
  const TypeInfo* type = PushMember(lua, name);
  if (type == nullptr) Raise(lua, std::string(TextAt(lua, name)) + " is a method, not a component");
  lua_pop(lua, 2);
  return *type;
}

bool PushEntity(lua_State* lua, Entity entity) {
  Script& script = Script::Of(lua);
  if (!ExistsOrWill(script.GetWorld(), entity)) {
    lua_pushnil(lua);
    return false;
  }
  const auto bits = static_cast<lua_Integer>(entity.Bits());
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kKnownKey);
  if (lua_rawgeti(lua, -1, bits) == LUA_TNIL) {
    lua_pop(lua, 1);
    if (script.entities_met >= script.next_sweep) ForgetDead(lua);
    PushNewEntity(lua, entity);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, bits);
  }
  lua_remove(lua, -2);
  return true;
}

void PushEntities(lua_State* lua, std::span<const Entity> entities) {
  Charge(lua, kCostOfStep * entities.size());
  lua_createtable(lua, static_cast<int>(entities.size()), 0);
  lua_Integer count = 0;
  for (const Entity entity : entities) {
    PushEntity(lua, entity);
    lua_rawseti(lua, -2, ++count);
  }
}

const EntityData* EntityAt(lua_State* lua, int index) {
  return static_cast<const EntityData*>(UserdataAt(lua, index, &kMetatableKey));
}

void ForEachEntityMet(lua_State* lua, FunctionRef<void(EntityData&)> visit) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kKnownKey);
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    visit(*static_cast<EntityData*>(lua_touserdata(lua, -1)));
  }
  lua_pop(lua, 1);
}

void PushEntitiesMet(lua_State* lua, std::span<const Entity> entities) {
  const lua_Integer count = std::ssize(entities);
  ForEachEntityMet(lua, [&](EntityData& data) { data.serial += count; });
  Script::Of(lua).entities_met += count;
  lua_createtable(lua, static_cast<int>(count), 0);
  lua_Integer serial = 0;
  for (const Entity entity : entities) {
    if (!PushEntity(lua, entity)) {
      lua_pop(lua, 1);
      PushNewEntity(lua, entity);
    }
    static_cast<EntityData*>(lua_touserdata(lua, -1))->serial = ++serial;
    lua_rawseti(lua, -2, serial);
  }
}

Entity EntityArgument(lua_State* lua, int index) {
  luaL_argexpected(lua, EntityAt(lua, index) != nullptr, index, "an entity");
  return EntityAt(lua, index)->entity;
}

Entity CheckEntity(lua_State* lua, int index) {
  const EntityData* data = EntityAt(lua, index);
  if (data == nullptr) Raise(lua, "an entity's method is called with a colon, as in self:Parent()");
  return data->entity;
}

}  // namespace warren::lua
