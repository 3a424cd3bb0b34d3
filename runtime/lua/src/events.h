#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "warren/value.h"

namespace warren::lua {

/// Sets the globals `Events`, `OnEvent` and the three targets.
void OpenEvents(lua_State* lua);

/// `entity:Send(event, targets, timing)` and `World.Broadcast(event, timing)`.
int Send(lua_State* lua);
int Broadcast(lua_State* lua);

/// The event, or its nearest base, that has `lua_receive`. It has no type when there is none.
ConstView ReceivablePart(ConstView event);

/// Raises when a name in `OnEvent` is not that of an event that scripts receive.
void CheckHandlers(lua_State* lua);

/// Pushes the handler of the event, then those of its bases, each followed by a copy of its own.
void PushHandlerCalls(lua_State* lua, ConstView event);

}  // namespace warren::lua
