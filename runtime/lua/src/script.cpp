#include "script.h"

#include <new>
#include <utility>

#include "coroutines.h"
#include "entities.h"
#include "events.h"
#include "places.h"
#include "random.h"
#include "reader.h"
#include "sandbox.h"
#include "views.h"
#include "warren/lua.h"
#include "warren/schema.h"
#include "warren/text.h"

namespace warren::lua {
namespace {

/// Raises at a function that was surely meant to be called, and never would be.
void CheckEntryPoints(lua_State* lua) {
  static constexpr std::pair<const char*, const char*> kSlips[] = {{"Update", "Run"},
                                                                   {"update", "Run"},
                                                                   {"OnUpdate", "Run"},
                                                                   {"run", "Run"},
                                                                   {"start", "Start"},
                                                                   {"OnStart", "Start"},
                                                                   {"lateUpdate", "LateUpdate"},
                                                                   {"late_update", "LateUpdate"}};
  const int top = lua_gettop(lua);
  for (const auto& [written, meant] : kSlips) {
    if (PushGlobal(lua, meant) == LUA_TNIL && PushGlobal(lua, written) == LUA_TFUNCTION) {
      lua_Debug function = {};
      lua_getinfo(lua, ">S", &function);
      RaiseAtLine(lua, function.linedefined,
                  Cat("Warren never calls ", written, "; name it ", meant, ", or make it local"));
    }
    lua_settop(lua, top);
  }
}

}  // namespace

std::optional<Fault> Script::Run(FunctionRef<void(lua_State*)> body) {
  try {
    std::optional<Fault> fault = Call(body);
    earlier.Forget();
    return fault;
  } catch (const std::bad_alloc&) {
    earlier.Forget();
    throw;
  }
}

std::optional<Fault> Script::Load(std::string_view bytecode) {
  std::optional<Fault> fault = Run([&](lua_State* lua) {
    OpenSandbox(lua);
    OpenCoroutines(lua);
    OpenRandom(lua);
    OpenEnums(lua);
    OpenViews(lua);
    OpenEntities(lua);
    OpenEvents(lua);
    NoteLibraries(lua);
    if (luaL_loadbufferx(lua, bytecode.data(), bytecode.size(), kChunkName, "b") != LUA_OK) {
      lua_error(lua);
    }
    lua_call(lua, 0, 0);
    CheckEntryPoints(lua);
    CheckHandlers(lua);
  });
  if (fault) return fault;
  return Inspect([&](lua_State* lua) {
    const UncountedTables uncounted(lua);
    top_level_ = CaptureTopLevel(lua);
  });
}

std::optional<Fault> Script::Restore(const Variables& variables, const History& history,
                                     bool edited, Shortfall& shortfall) {
  if (!AreSound(variables, history)) return Fault{"W0707", "the stored variables are damaged"};
  const std::optional<Fault> fault = Inspect([&](lua_State* lua) {
    shortfall = RestoreVariables(lua, top_level_, variables, history, edited);
  });
  // Any call ends by checking the limit on memory.
  return fault ? fault : Run([](lua_State* /*lua*/) {});
}

std::optional<Fault> Script::Capture(Variables& variables, History* history) {
  return Inspect([&](lua_State* lua) {
    const UncountedTables uncounted(lua);
    History made;
    variables = CaptureVariables(lua, top_level_, history != nullptr ? &made : nullptr);
    if (history != nullptr) *history = std::move(made);
  });
}

std::optional<Fault> Script::Invoke(EventManager& events, const char* function,
                                    std::optional<float> dt) {
  events_ = &events;
  return Run([&](lua_State* lua) {
    const int type = PushGlobal(lua, function);
    if (type == LUA_TNIL) return;
    if (type != LUA_TFUNCTION) Raise(lua, std::string(function) + " must be a function");
    if (dt) lua_pushnumber(lua, *dt);
    lua_call(lua, dt ? 1 : 0, 0);
  });
}

std::optional<Fault> Script::Receive(EventManager& events, ConstView event) {
  events_ = &events;
  return Run([&](lua_State* lua) { CallHandlers(lua, event); });
}

void Script::ReleaseEvents() {
  while (!waiting_.empty() && waiting_.begin()->first <= world_.Time()) {
    waiting_bytes_ -= waiting_.begin()->second;
    waiting_.erase(waiting_.begin());
  }
}

void Script::CheckMayChangeWorld(lua_State* lua, std::string_view action) const {
  if (events_ != nullptr) return;
  Raise(lua, "the top level runs again after each reload and load, so it cannot " +
                 std::string(action) + "; do that in Start");
}

EventManager& Script::ReserveEvent(lua_State* lua, std::size_t bytes, double seconds) {
  CheckMayChangeWorld(lua, "send an event");
  CheckBytes(lua, waiting_bytes_ + bytes, "the script's waiting events");
  waiting_bytes_ += bytes;
  waiting_[world_.Time() + seconds] += bytes;
  return *events_;
}

void Script::NoteGrowth(lua_State* lua, std::size_t bytes) {
  // Measuring takes as long as the components are large, so it is done only now and then.
  unmeasured_growth_ += bytes;
  if (unmeasured_growth_ <= Options().max_memory_bytes / 8) return;
  unmeasured_growth_ = 0;
  std::size_t total = 0;
  for (const TypeInfo* type : world_.Components(self_)) {
    for (std::size_t i = 0; type->lua_generate; ++i) {
      const ConstView component = world_.Get(self_, *type, i);
      if (component.data == nullptr) break;
      total += SizeOf(component);
    }
  }
  CheckBytes(lua, total, "the entity's components");
}

int PushGlobal(lua_State* lua, const char* name) {
  lua_pushglobaltable(lua);
  lua_pushstring(lua, name);
  const int type = lua_rawget(lua, -2);
  lua_remove(lua, -2);
  return type;
}

Result<const TypeInfo*> ResolveType(lua_State* lua, int name, TypeKind kind) {
  // Suggesting a name compares this one with every other.
  constexpr std::size_t kLongestName = 1000;
  constexpr std::uint64_t kCostOfLetter = 100;
  const std::string_view text = TextAt(lua, name).substr(0, kLongestName);
  Charge(lua, kCostOfLetter * text.size());
  return Script::Of(lua).GetWorld().GetSchema().Resolve(text, kind);
}

}  // namespace warren::lua
