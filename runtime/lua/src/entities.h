#pragma once

#include <lua.hpp>
#include <span>

#include "warren/entity.h"
#include "warren/function_ref.h"

namespace warren {
class World;
}

namespace warren::lua {

/// A script has one of these for each entity, so they compare equal and work as keys.
struct EntityData {
  Entity entity;
  /// Counts entities in the order in which the script met them.
  lua_Integer serial = 0;
};

/// Sets the globals `self` and `World`.
void OpenEntities(lua_State* lua);

/// Pushes nil, and returns false, when the entity does not exist.
bool PushEntity(lua_State* lua, Entity entity);
/// Null for any other value.
const EntityData* EntityAt(lua_State* lua, int index);
/// Raises for any other value.
Entity CheckEntity(lua_State* lua, int index);

/// Visits, in no order, the living entities that the script has met, and some of the dead.
void ForEachEntityMet(lua_State* lua, FunctionRef<void(EntityData&)> visit);
/// Pushes a list of the entities, dead ones too, and counts them as met before any other.
void PushEntitiesMet(lua_State* lua, std::span<const Entity> entities);

}  // namespace warren::lua
