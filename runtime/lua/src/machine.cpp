#include "machine.h"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

#include "runaways.h"
#include "warren/lua.h"
#include "warren/platform/locale.h"

namespace warren::lua {
namespace {

constexpr std::string_view kData = "the script's data";

/// The registry's key for the metatable of weak tables.
constexpr char kWeakKey = 0;

/// Lua catches any C++ exception, and gives it a negative status. Only `std::bad_alloc` gets to it.
bool IsBadAlloc(int status) { return status < 0; }

/// What the allocator keeps after each table, in the same block.
struct TableTrailer {
  /// It is no part of the table, whose address Lua gives out only as a constant.
  mutable lua_Integer serial;
};

const TableTrailer& TrailerOf(lua_State* lua, int index, std::size_t table_size) {
  // A table's address is that of its block, which is of one size and never moves.
  const void* end = static_cast<const char*>(lua_topointer(lua, index)) + table_size;
  return *std::launder(static_cast<const TableTrailer*>(end));
}

}  // namespace

Machine::Machine(const ScriptOptions& options, Runaways* runaways)
    : options_(options), runaways_(runaways) {
  main_ = lua_newstate(Allocate, this);
  if (main_ == nullptr) throw std::bad_alloc();
  *static_cast<Machine**>(lua_getextraspace(main_)) = this;
}

Machine::~Machine() { lua_close(main_); }

void Machine::MakeThread() {
  lua_settop(main_, 0);
  lua_pushcfunction(main_, [](lua_State* lua) {
    lua_newthread(lua);
    return 1;
  });
  if (lua_pcall(main_, 0, 1, 0) != LUA_OK) throw std::bad_alloc();
  thread_ = lua_tothread(main_, -1);
  refused_ = failed_ = 0;
  stopped_.reset();
}

std::optional<Fault> Machine::Call(FunctionRef<void(lua_State*)> body, std::uint64_t usual) {
  // An error leaves a resumed thread's stack as it was, so even a passed limit has a line.
  if (thread_ == nullptr) MakeThread();
  body_ = body;
  allowed_ = budget_ = options_.max_instructions;
  seen_ = granted_ = 0;
  if (runaways_ != nullptr) runaways_->BeginCall(budget_, usual);
  lua_sethook(thread_, Hook, LUA_MASKCOUNT, kHookPeriod);
  lua_pushcfunction(thread_, Enter);
  return RunThread();
}

std::optional<Fault> Machine::Resume() {
  constexpr std::size_t kBulkyPart = 64;
  const bool bulky = used_ > used_before_call_ + options_.max_memory_bytes / kBulkyPart;
  if (granted_ == 0) granted_ = Spent();
  if (!runaways_->ResumeCall(Spent(), granted_, bulky)) return {};
  pause_.reset();
  return RunThread();
}

std::optional<Fault> Machine::RunThread() {
  // The game's locale must not change how Lua compares text or spells numbers.
  const platform::PlainLocale locale;
  lua_State* thread = std::exchange(thread_, nullptr);
  int results = 0;
  running_ = true;
  const int status = lua_resume(thread, nullptr, 0, &results);
  running_ = false;
  if (status != LUA_YIELD || Stopping()) pause_.reset();
  if (failed_ != 0 || IsBadAlloc(status)) throw std::bad_alloc();
  if (Stopping()) {
    if (runaways_ != nullptr) runaways_->NoteOverrun(allowed_);
    return PassedLimit(thread);
  }
  if (status != LUA_OK && status != LUA_YIELD) return DescribeError(thread, files_);
  if (IsPaused()) runaways_->NotePause();
  thread_ = thread;
  return {};
}

void Machine::PushChunk(lua_State* lua, std::string_view filename, std::string_view bytes,
                        const char* mode) {
  files_.emplace_back(filename);
  const std::string name = ChunkNameOf(filename);
  const int status = luaL_loadbufferx(lua, bytes.data(), bytes.size(), name.c_str(), mode);
  if (status != LUA_OK) lua_error(lua);
}

std::optional<Fault> Machine::Inspect(FunctionRef<void(lua_State*)> body) {
  const bool running = std::exchange(running_, false);
  const std::uint64_t budget = std::exchange(budget_, UINT64_MAX);
  const std::size_t refused = std::exchange(refused_, 0);
  const std::size_t failed = std::exchange(failed_, 0);
  std::optional<Fault> stopped = std::exchange(stopped_, {});
  const int top = lua_gettop(main_);
  const std::size_t before = used_;
  lua_pushcfunction(main_, [](lua_State* lua) {
    (*static_cast<decltype(body)*>(lua_touserdata(lua, 1)))(lua);
    return 0;
  });
  lua_pushlightuserdata(main_, &body);
  const int status = lua_pcall(main_, 1, 0, 0);
  const bool ran_out = status != LUA_OK && (failed_ != 0 || IsBadAlloc(status));
  lua_settop(main_, top);
  // This garbage must not count against the script.
  if (used_ > std::max(before, options_.max_memory_bytes)) lua_gc(main_, LUA_GCCOLLECT);
  running_ = running;
  budget_ = budget;
  refused_ = refused;
  failed_ = failed;
  stopped_ = std::move(stopped);
  if (ran_out) throw std::bad_alloc();
  if (status != LUA_OK) return Fault{"W0705", "there is not enough memory"};
  return {};
}

void Machine::AfterCatch(lua_State* lua, int status) {
  if (IsBadAlloc(status)) failed_ = SIZE_MAX;
  Charge(lua, status == LUA_OK || status == LUA_YIELD ? 0 : kCatchCost);
}

int Machine::Enter(lua_State* lua) {
  std::exchange(Of(lua).body_, {})(lua);
  Of(lua).used_before_call_ = Of(lua).used_;
  return CallPairs(lua, LUA_OK, 1);
}

int Machine::CallPairs(lua_State* lua, int /*status*/, lua_KContext next) {
  for (int pair = static_cast<int>(next); pair < lua_gettop(lua); pair += 2) {
    const int arguments = lua_isnil(lua, pair + 1) ? 0 : 1;
    for (int i = 0; i <= arguments; ++i) lua_pushvalue(lua, pair + i);
    lua_callk(lua, arguments, 0, pair + 2, CallPairs);
  }
  lua_settop(lua, 0);
  Of(lua).CheckData(lua);
  return 0;
}

void Machine::Hook(lua_State* lua, lua_Debug* where) {
  Machine& machine = Of(lua);
  const int count = lua_gethookcount(lua);
  machine.seen_ = machine.Spent();
  machine.Charge(lua, static_cast<std::uint64_t>(count));
  if (count != kHookPeriod) lua_sethook(lua, Hook, LUA_MASKCOUNT, kHookPeriod);
  machine.CheckData(lua);
  if (machine.runaways_ == nullptr ||
      !machine.runaways_->ShouldPause(lua, where, machine.Spent()) || lua_isyieldable(lua) == 0) {
    return;
  }
  machine.pause_ = FaultHere(
      lua, "W0709", "this call has stayed long where another went past a limit; end the loop");
  lua_yield(lua, 0);
}

void Machine::HastenHook(lua_State* lua) const {
  if (runaways_ != nullptr && runaways_->IsWatching(Spent()))
    lua_sethook(lua, Hook, LUA_MASKCOUNT, 1);
}

void Machine::CheckData(lua_State* lua) {
  if (used_ <= options_.max_memory_bytes) return;
  lua_gc(lua, LUA_GCCOLLECT, 0);
  CheckBytes(lua, used_, kData);
  Charge(lua, used_ / kBytesPerInstruction);
}

bool Machine::MayGrow(std::size_t growth, std::size_t new_size, bool object) {
  if (!running_) return true;
  if (budget_ == 0) return false;
  // Lua collects its garbage and asks again when an object is refused, but not when a text buffer
  // is. Those get some room beyond the limit, lest garbage alone should stop a script.
  const std::size_t limit = std::min(options_.max_memory_bytes, SIZE_MAX / 2) * (object ? 1 : 2);
  if (used_ > limit || growth > limit - used_) {
    if (refused_ == 0) refused_ = new_size;
    return false;
  }
  if (refused_ == new_size) {
    // Lua has made room by a full collection, which a script must not get for nothing.
    refused_ = 0;
    Spend(used_ / kBytesPerInstruction);
  }
  Spend(growth / kBytesPerInstruction);
  return true;
}

void* Machine::Allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
  Machine& machine = *static_cast<Machine*>(self);
  // For a new block, `old_size` says what it is for.
  const bool object = block == nullptr && old_size >= LUA_TSTRING && old_size <= LUA_TTHREAD;
  const bool table = object && old_size == LUA_TTABLE;
  if (block == nullptr) old_size = 0;
  if (new_size == 0) {
    machine.used_ -= old_size;
    std::free(block);
    return nullptr;
  }
  if (new_size > old_size && !machine.MayGrow(new_size - old_size, new_size, object)) {
    return nullptr;
  }
  void* moved = std::realloc(block, new_size + (table ? sizeof(TableTrailer) : 0));
  if (moved == nullptr) {
    machine.failed_ = machine.failed_ == 0 ? new_size : SIZE_MAX;
    return nullptr;
  }
  if (machine.failed_ == new_size) machine.failed_ = 0;
  machine.used_ += new_size - old_size;
  if (table) {
    machine.table_size_ = new_size;
    new (static_cast<char*>(moved) + new_size) TableTrailer{++machine.tables_};
  }
  return moved;
}

lua_Integer Machine::SerialOfTable(lua_State* lua, int index) const {
  return TrailerOf(lua, index, table_size_).serial;
}

void Machine::SetSerialOfTable(lua_State* lua, int index, lua_Integer serial) const {
  TrailerOf(lua, index, table_size_).serial = serial;
}

Fault Machine::TooLarge(lua_State* lua, std::string_view what) const {
  return FaultHere(lua, "W0705",
                   std::string(what) + " went past the limit of " +
                       std::to_string(options_.max_memory_bytes) +
                       " bytes; keep less, or raise max_memory_bytes");
}

Fault Machine::PassedLimit(lua_State* lua) const {
  if (stopped_) return *stopped_;
  if (refused_ != 0) return TooLarge(lua, kData);
  return FaultHere(lua, "W0704",
                   "one call went past the limit of " + std::to_string(options_.max_instructions) +
                       " instructions; end the loop, or raise max_instructions");
}

void Machine::CheckBytes(lua_State* lua, std::size_t bytes, std::string_view what) {
  if (bytes <= options_.max_memory_bytes) return;
  if (!Stopping()) stopped_ = TooLarge(lua, what);
  Stop(lua);
}

void Machine::Stop(lua_State* lua) {
  if (!stopped_ && failed_ == 0) stopped_ = PassedLimit(lua);
  // From now on every instruction raises, so a loop round pcall ends too.
  lua_sethook(lua, Hook, LUA_MASKCOUNT, 1);
  lua_pushnil(lua);
  lua_error(lua);
  std::abort();
}

void AppendBytecode(lua_State* lua, std::string& bytes, bool strip) {
  const auto append = [](lua_State*, const void* more, std::size_t size, void* to) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(more), size);
    return 0;
  };
  lua_dump(lua, append, &bytes, strip ? 1 : 0);
}

void MakeValuesWeak(lua_State* lua) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &kWeakKey) == LUA_TNIL) {
    const UncountedTables uncounted(lua);
    lua_pop(lua, 1);
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &kWeakKey);
  }
  lua_setmetatable(lua, -2);
}

std::string_view TextAt(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING) {
    Raise(lua, std::string("expected a string, but got ") + luaL_typename(lua, index));
  }
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  return {text, size};
}

void Replace(lua_State* lua, const char* name, lua_CFunction function) {
  lua_getfield(lua, -1, name);
  lua_pushcclosure(lua, function, 1);
  lua_setfield(lua, -2, name);
}

int CallReplaced(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

void PushSealedMetatable(lua_State* lua, const char* name, const luaL_Reg* functions) {
  lua_newtable(lua);
  luaL_setfuncs(lua, functions, 0);
  for (const char* key : {"__name", "__metatable"}) {
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, key);
  }
}

void SetLazyGlobal(lua_State* lua, const char* name, lua_CFunction index) {
  const luaL_Reg functions[] = {{"__index", index}, {}};
  lua_newtable(lua);
  PushSealedMetatable(lua, name, functions);
  lua_setmetatable(lua, -2);
  lua_setglobal(lua, name);
}

int KeepInIndexed(lua_State* lua) {
  lua_pushvalue(lua, 2);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, 1);
  return 1;
}

void* UserdataAt(lua_State* lua, int index, const void* key) {
  if (lua_type(lua, index) != LUA_TUSERDATA || lua_getmetatable(lua, index) == 0) return nullptr;
  lua_rawgetp(lua, LUA_REGISTRYINDEX, key);
  const bool same = lua_rawequal(lua, -1, -2) != 0;
  lua_pop(lua, 2);
  return same ? lua_touserdata(lua, index) : nullptr;
}

}  // namespace warren::lua
