#include "events.h"

#include <cmath>
#include <limits>

#include "entities.h"
#include "ordering.h"
#include "reader.h"
#include "script.h"
#include "warren/schema.h"
#include "world_access.h"
#include "writer.h"

namespace warren::lua {
namespace {

void CheckSendable(lua_State* lua, const TypeInfo& type) {
  if (!type.lua_send) RaiseAt(lua, {.type = &type}, "needs the option lua_send");
}

/// `Events.Name(fields)`, whose upvalue is an empty message of the type.
int MakeEvent(lua_State* lua) {
  const TypeInfo& type = *TypeOfTable(lua, lua_upvalueindex(1));
  if (lua_isnoneornil(lua, 1)) {
    PushMessage(lua, DefaultsOf(type));
  } else {
    PushMessage(lua, Writer(lua).Build(DefaultsOf(type), {.type = &type}, 1));
  }
  return 1;
}

/// `Events[name]`, which is made on first use.
int IndexEvents(lua_State* lua) {
  const Result<const TypeInfo*> type = ResolveType(lua, 2, TypeKind::kEvent);
  if (!type) Raise(lua, type.Diagnostics().front().message);
  CheckSendable(lua, **type);
  const UncountedTables uncounted(lua);
  lua_newtable(lua);
  MakeMessageTable(lua, **type);
  lua_pushcclosure(lua, MakeEvent, 1);
  return KeepInIndexed(lua);
}

EventTiming TimingAt(lua_State* lua, int index) {
  EventTiming timing;
  if (lua_isnil(lua, index)) return timing;
  if (!lua_istable(lua, index)) Raise(lua, "an event's timing is a table, such as {delay = 2}");
  bool fine = true;
  for (lua_pushnil(lua); fine && lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    const std::string_view key = lua_type(lua, -2) == LUA_TSTRING ? TextAt(lua, -2) : "";
    const lua_Number seconds = lua_type(lua, -1) == LUA_TNUMBER ? lua_tonumber(lua, -1) : -1;
    const bool finite = seconds <= std::numeric_limits<float>::max();
    fine = seconds >= 0 && (key == "lifetime" || (key == "delay" && finite));
    if (!fine) continue;
    (key == "delay" ? timing.delay : timing.lifetime) =
        finite ? static_cast<float>(seconds) : kForever;
  }
  if (fine) return timing;
  Raise(lua, "an event's timing has only a finite delay and a lifetime, in seconds from 0 up");
}

/// Checks the event at `index`, and queues it to everyone when there are no `targets`.
void Queue(lua_State* lua, int index, Entity entity, std::uint32_t targets, EventTiming timing) {
  const TypeInfo* type = TypeOfTable(lua, index);
  if (type == nullptr || type->kind != TypeKind::kEvent) {
    Raise(lua, "only an event can be sent; make one with Events.Name{...}");
  }
  CheckSendable(lua, *type);
  const Value event = Writer(lua).Build(DefaultsOf(*type), {.type = type}, index);
  Script& script = Script::Of(lua);
  const Outlets& outlets = script.CheckMayChangeWorld(lua, "send an event");
  if (targets == 0) Charge(lua, script.GetCommons().cascade.CostOfBroadcast(script.GetWorld()));
  const bool answers = outlets.turn != nullptr && timing.delay == 0;
  if (answers && !outlets.turn->MaySend(lua, *type, entity, targets)) return;
  script.Reserve(lua, SizeOf(event), double{timing.delay} + timing.lifetime);
  EventManager& events = outlets.events;
  if (targets == 0) return events.RegisterEvent(event, timing);
  events.RegisterEventWithEntity(entity, event, targets, timing);
}

/// Why the entry of `OnEvent` whose key and value are at the top is wrong, or nothing.
std::string FaultOfHandler(lua_State* lua) {
  if (lua_type(lua, -2) != LUA_TSTRING) return "the keys of OnEvent are the names of events";
  const std::string_view key = TextAt(lua, -2);
  const Result<const TypeInfo*> type = ResolveType(lua, -2, TypeKind::kEvent);
  if (!type) return type.Diagnostics().front().message;
  const std::string name((*type)->name);
  if (key != name && key != (*type)->full_name) return "this event is now called " + name;
  if (!(*type)->lua_receive) return name + " needs the option lua_receive";
  return lua_isfunction(lua, -1) ? "" : "OnEvent." + name + " must be a function";
}

/// Pushes the handler from the table at `handlers`, or nil.
int PushHandler(lua_State* lua, int handlers, const TypeInfo& type) {
  PushText(lua, type.full_name);
  if (const int found = lua_rawget(lua, handlers); found != LUA_TNIL) return found;
  lua_pop(lua, 1);
  PushText(lua, type.name);
  const int found = lua_rawget(lua, handlers);
  if (found == LUA_TNIL || !type.built_in) return found;
  // A project's event of the same name hides a built-in one.
  const Schema& schema = Script::Of(lua).GetWorld().GetSchema();
  return schema.Candidates(type.name, TypeKind::kEvent).front() == &type ? found : LUA_TNIL;
}

}  // namespace

void OpenEvents(lua_State* lua) {
  SetLazyGlobal(lua, "Events", IndexEvents);
  lua_newtable(lua);
  lua_setglobal(lua, "OnEvent");
  const auto set = [&](const char* name, EventTarget target) {
    lua_pushinteger(lua, target);
    lua_setglobal(lua, name);
  };
  set("ON_ENTITY", ON_ENTITY);
  set("ON_PARENTS", ON_PARENTS);
  set("ON_CHILDREN", ON_CHILDREN);
}

int Send(lua_State* lua) {
  lua_settop(lua, 4);
  const Entity entity = CheckEntity(lua, 1);
  const lua_Integer targets = lua_isnil(lua, 3) ? lua_Integer{ON_ENTITY} : lua_tointeger(lua, 3);
  if (targets < 1 || targets > (ON_ENTITY | ON_PARENTS | ON_CHILDREN)) {
    Raise(lua, "after the event, Send takes ON_ENTITY, ON_PARENTS or ON_CHILDREN, then the timing");
  }
  Queue(lua, 2, entity, static_cast<std::uint32_t>(targets), TimingAt(lua, 4));
  return 0;
}

int Broadcast(lua_State* lua) {
  lua_settop(lua, 2);
  Queue(lua, 1, Entity(), 0, TimingAt(lua, 2));
  return 0;
}

ConstView ReceivablePart(ConstView event) {
  while (event.type != nullptr && !event.type->lua_receive) event = BaseOf(event);
  return event;
}

void CheckHandlers(lua_State* lua) {
  const int type = PushGlobal(lua, "OnEvent");
  if (type == LUA_TNIL) return;
  const auto raise_at_top = [&](const std::string& problem) {
    if (!lua_isfunction(lua, -1)) Raise(lua, problem);
    RaiseAtFunction(lua, problem);
  };
  if (type != LUA_TTABLE) raise_at_top("OnEvent is a table; write function OnEvent.Name(event)");
  const int handlers = lua_gettop(lua);
  const lua_Integer count = PushOrderedKeys(lua, handlers);
  for (lua_Integer i = 1; i <= count; ++i) {
    lua_rawgeti(lua, handlers + 1, i);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, handlers);
    if (const std::string problem = FaultOfHandler(lua); !problem.empty()) raise_at_top(problem);
    lua_pop(lua, 2);
  }
}

void PushHandlerCalls(lua_State* lua, ConstView event) {
  const bool any = PushGlobal(lua, "OnEvent") == LUA_TTABLE;
  const int handlers = lua_gettop(lua);
  for (const TypeInfo* type = event.type; any && type != nullptr; type = type->base) {
    const int top = lua_gettop(lua);
    if (type->lua_receive && PushHandler(lua, handlers, *type) != LUA_TNIL) {
      PushMessage(lua, event);
    } else {
      lua_settop(lua, top);
    }
  }
  lua_remove(lua, handlers);
}

}  // namespace warren::lua
