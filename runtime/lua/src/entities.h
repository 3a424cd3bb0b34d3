#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <span>

#include "warren/entity.h"
#include "warren/function_ref.h"

namespace warren {
class World;
struct TypeInfo;
}  // namespace warren

namespace warren::lua {

/// A script has one of these for each entity, so they compare equal and work as keys.
struct EntityData {
  Entity entity;
  /// Counts entities in the order in which the script met them.
  lua_Integer serial = 0;
};

/// Sets the globals `self` and `World`.
void OpenEntities(lua_State* lua);
/// Sets more functions in `World`.
void AddToWorld(lua_State* lua, const luaL_Reg* calls);

/// Whether the entity is there, or a command that is waiting will create it.
bool ExistsOrWill(const World& world, Entity entity);
/// The `lua_generate` component that the string at that absolute index names, or an error.
const TypeInfo& ComponentNamed(lua_State* lua, int name);

/// Pushes nil, and returns false, unless `ExistsOrWill`.
bool PushEntity(lua_State* lua, Entity entity);
/// Pushes a list of entities that exist.
void PushEntities(lua_State* lua, std::span<const Entity> entities);
/// Null for any other value.
const EntityData* EntityAt(lua_State* lua, int index);
/// These raise for any other value: for the entity whose method was called, and for an argument.
Entity CheckEntity(lua_State* lua, int index);
Entity EntityArgument(lua_State* lua, int index);

/// Visits, in no order, the living entities that the script has met, and some of the dead.
void ForEachEntityMet(lua_State* lua, FunctionRef<void(EntityData&)> visit);
/// Pushes a list of the entities, dead ones too, and counts them as met before any other.
void PushEntitiesMet(lua_State* lua, std::span<const Entity> entities);

}  // namespace warren::lua
