#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <cstddef>
#include <span>

#include "warren/entity.h"
#include "warren/reflection.h"

// A view is what a script holds for a component, or for a message, list or map inside one. It has
// no pointer to the data, only the way to it, which it follows again on each use.
namespace warren::lua {

/// Also sets the globals `Copy` and `Has`.
void OpenViews(lua_State* lua);

void PushView(lua_State* lua, Entity entity, const TypeInfo& component, std::size_t instance);
bool IsView(lua_State* lua, int index);

/// If the value is a view, puts in its place a table with the same contents.
void ReplaceViewByCopy(lua_State* lua, int index);

/// Replaces a whole component that the entity has by the table or view at `value`.
void AssignComponent(lua_State* lua, Entity entity, const TypeInfo& component, int value);

/// The field, if the value is a view of a list of messages.
const FieldInfo* ListOfMessagesAt(lua_State* lua, int index);
/// Rearranges such a list from position `first` on. `sources` has each of those positions once, and
/// says where the new elements were. Views go with their elements.
void MoveMessages(lua_State* lua, int list, lua_Integer first, std::span<const int> sources);

}  // namespace warren::lua
