#include "script.h"

#include <new>
#include <utility>

#include "coroutines.h"
#include "entities.h"
#include "events.h"
#include "host.h"
#include "libraries.h"
#include "natives.h"
#include "places.h"
#include "portable_functions.h"
#include "random.h"
#include "reader.h"
#include "require.h"
#include "sandbox.h"
#include "searches.h"
#include "structure.h"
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
      RaiseAtFunction(
          lua, Cat("Warren never calls ", written, "; name it ", meant, ", or make it local"));
    }
    lua_settop(lua, top);
  }
}

int CheckDefinitions(lua_State* lua) {
  CheckEntryPoints(lua);
  CheckHandlers(lua);
  return 0;
}

}  // namespace

Script::Script(Host& host, Entity self, std::shared_ptr<const Program> pinned)
    : Machine(host.GetCommons().options, &host.GetCommons().runaways),
      host_(host),
      world_(host.GetWorld()),
      self_(self),
      pinned_(std::move(pinned)) {}

std::optional<Fault> Script::Run(FunctionRef<void(lua_State*)> body, std::uint64_t usual) {
  try {
    std::optional<Fault> fault = body ? Call(body, usual) : Resume();
    if (!IsPaused()) earlier.Forget();
    return fault;
  } catch (const std::bad_alloc&) {
    earlier.Forget();
    throw;
  }
}

std::optional<Fault> Script::Load(const std::string& filename) {
  const auto open = [&](lua_State* lua) {
    for (const auto part :
         {OpenSandbox, OpenCoroutines, OpenRandom, OpenPortableFunctions, OpenRequire, OpenEnums,
          OpenViews, OpenEntities, OpenStructure, OpenSearches, OpenEvents, OpenNatives}) {
      part(lua);
    }
    NoteLibraries(lua);
    lua_settop(lua, 0);
    PushChunk(lua, filename, program_->files.front().code->bytecode, "b");
    lua_pushnil(lua);
    lua_pushcfunction(lua, CheckDefinitions);
    lua_pushnil(lua);
  };
  if (!IsPaused()) AddFile(filename);
  std::optional<Fault> fault = IsPaused() ? Run({}) : Run(open);
  if (fault || IsPaused()) return fault;
  pinned_.reset();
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

std::optional<Fault> Script::Invoke(const Outlets& outlets, const char* function,
                                    std::optional<float> dt, std::uint64_t usual) {
  outlets_ = &outlets;
  const auto push_call = [&](lua_State* lua) {
    const int type = PushGlobal(lua, function);
    if (type == LUA_TNIL) return lua_pop(lua, 1);
    if (type != LUA_TFUNCTION) Raise(lua, std::string(function) + " must be a function");
    dt ? lua_pushnumber(lua, *dt) : lua_pushnil(lua);
  };
  return Run(push_call, usual);
}

std::optional<Fault> Script::Receive(const Outlets& outlets, ConstView event, std::uint64_t usual) {
  outlets_ = &outlets;
  return Run([&](lua_State* lua) { PushHandlerCalls(lua, event); }, usual);
}

std::optional<Fault> Script::Continue(const Outlets& outlets) {
  outlets_ = &outlets;
  return Run({});
}

void Script::ReleaseWaiting() {
  while (!waiting_.empty() && waiting_.begin()->first <= world_.Time()) {
    waiting_bytes_ -= waiting_.begin()->second;
    waiting_.erase(waiting_.begin());
  }
}

Commons& Script::GetCommons() const { return host_.GetCommons(); }

const Program::File& Script::AddFile(const std::string& filename) {
  Source& source = host_.Find(filename);
  const Program::File* pin = pinned_ ? pinned_->Find(filename) : nullptr;
  return program_->files.emplace_back(pin != nullptr ? *pin
                                                     : Program::File{&source, source.latest});
}

const Outlets& Script::CheckMayChangeWorld(lua_State* lua, std::string_view action) const {
  if (!IsAtTopLevel()) return *outlets_;
  Raise(lua, "the top level runs again after each reload and load, so it cannot " +
                 std::string(action) + "; do that in Start");
}

void Script::Reserve(lua_State* lua, std::size_t bytes, double seconds) {
  // Roughly what the world needs to keep one, and the time that it takes to handle it.
  constexpr std::size_t kOverhead = 128;
  Charge(lua, kOverhead);
  bytes += kOverhead;
  CheckBytes(lua, waiting_bytes_ + bytes, "the script's waiting events and commands");
  waiting_bytes_ += bytes;
  waiting_[world_.Time() + seconds] += bytes;
}

Commands& Script::ReserveCommand(lua_State* lua, std::size_t bytes) {
  const Outlets& outlets = CheckMayChangeWorld(lua, "give a command");
  Reserve(lua, bytes, 0);
  if (outlets.turn != nullptr) outlets.turn->NoteCommand(lua);
  return outlets.commands;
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
