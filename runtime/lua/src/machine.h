#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "faults.h"
#include "warren/function_ref.h"

namespace warren {
struct ScriptOptions;
}

namespace warren::lua {

class Runaways;

/// The work of handling this many bytes counts as one instruction.
inline constexpr std::size_t kBytesPerInstruction = 16;

/// A Lua state of its own, held to the limits on instructions and memory. When the process
/// runs out of memory, its functions throw `std::bad_alloc`, and it can still be used.
class Machine {
 public:
  /// How many instructions a thread runs between two looks at the budget. It is prime, so that the
  /// looks fall on every line of a loop.
  static constexpr int kHookPeriod = 499;
  /// Throwing and catching an exception takes as long as this many instructions.
  static constexpr std::uint64_t kCatchCost = 500;

  /// Borrows both. Without `runaways`, no call is paused.
  explicit Machine(const ScriptOptions& options, Runaways* runaways = nullptr);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  static Machine& Of(lua_State* lua) { return **static_cast<Machine**>(lua_getextraspace(lua)); }
  const ScriptOptions& Options() const { return options_; }

  /// Runs `body`, which may raise Lua errors, with a full budget. What it leaves on the stack is
  /// called next: pairs of a function and its argument, or nil for none. Those may be paused, but
  /// not before they have done `usual` work. After a fault the machine can only be inspected or
  /// destroyed.
  std::optional<Fault> Call(FunctionRef<void(lua_State*)> body, std::uint64_t usual = 0);
  /// Whether the last call has yet to end. No other may be made until it has.
  bool IsPaused() const { return pause_.has_value(); }
  /// Says where it is.
  const Fault& Pause() const { return *pause_; }
  /// Lets it go on, if it is its turn, with what is left of its budget.
  std::optional<Fault> Resume();
  /// How many instructions the last call has taken.
  std::uint64_t Spent() const { return allowed_ - budget_; }
  /// Whether the thread is that of a call, rather than a coroutine of the script's.
  bool IsOwnThread(const lua_State* lua) const { return lua == lua_tothread(main_, 1); }
  /// For a thread that may not yield, when a coroutine that it resumed has been paused.
  void CancelPause() { pause_.reset(); }

  /// Runs `body`, which must run none of the script's code, with no limits. It may be called
  /// during a call.
  std::optional<Fault> Inspect(FunctionRef<void(lua_State*)> body);

  /// Pushes a file's text or bytecode as a function. `mode` is that of `lua_load`.
  void PushChunk(lua_State* lua, std::string_view filename, std::string_view bytes,
                 const char* mode);
  /// Whether that file was the first to be pushed.
  bool IsFirstFile(std::string_view filename) const { return filename == files_.front(); }

  /// Counts work that is done outside the interpreter. Raises once any limit has been passed.
  void Charge(lua_State* lua, std::uint64_t instructions) {
    Spend(instructions);
    if (Stopping()) Stop(lua);
    if (running_ && Spent() - seen_ > std::uint64_t{2} * kHookPeriod) HastenHook(lua);
  }
  /// Follows a protected call or a resume. It raises again what a script may not catch.
  void AfterCatch(lua_State* lua, int status);
  /// Raises as for too much memory, when `what` takes more than the limit.
  void CheckBytes(lua_State* lua, std::size_t bytes, std::string_view what);
  /// Whether a limit has been passed or memory has run out. Catching the error does not help then.
  bool Stopping() const { return budget_ == 0 || refused_ != 0 || failed_ != 0 || stopped_; }

  /// Counts the machine's tables from 1, in the order of their creation.
  lua_Integer SerialOfTable(lua_State* lua, int index) const;
  void SetSerialOfTable(lua_State* lua, int index, lua_Integer serial) const;
  lua_Integer TablesMade() const { return tables_; }
  void SetTablesMade(lua_Integer count) { tables_ = count; }

 private:
  static void* Allocate(void* self, void* block, std::size_t old_size, std::size_t new_size);
  static void Hook(lua_State* lua, lua_Debug* where);
  static int Enter(lua_State* lua);
  static int CallPairs(lua_State* lua, int status, lua_KContext next);

  void Spend(std::uint64_t work) { budget_ -= work < budget_ ? work : budget_; }
  /// A loop of a few instructions may do much work in the calls that it makes. It must be paused as
  /// soon as any other, so the hook comes at the next instruction.
  void HastenHook(lua_State* lua) const;
  void MakeThread();
  std::optional<Fault> RunThread();
  bool MayGrow(std::size_t growth, std::size_t new_size, bool object);
  /// Raises when the state is past the limit even without its garbage.
  void CheckData(lua_State* lua);
  Fault TooLarge(lua_State* lua, std::string_view what) const;
  Fault PassedLimit(lua_State* lua) const;
  [[noreturn]] void Stop(lua_State* lua);

  const ScriptOptions& options_;
  Runaways* runaways_;
  FunctionRef<void(lua_State*)> body_;
  /// Whether the limits apply.
  bool running_ = false;
  std::uint64_t allowed_ = 0;
  std::uint64_t budget_ = 0;
  /// `Spent` at the last hook, and what a paused call has been given leave to reach.
  std::uint64_t seen_ = 0;
  std::uint64_t granted_ = 0;
  std::size_t used_ = 0;
  std::size_t used_before_call_ = 0;
  /// The size of a block that was refused, until Lua collects its garbage and gets it after all.
  std::size_t refused_ = 0;
  /// The same for a block that the process could not supply, or `SIZE_MAX` when that is final.
  std::size_t failed_ = 0;
  lua_Integer tables_ = 0;
  std::size_t table_size_ = 0;
  std::optional<Fault> stopped_;
  std::optional<Fault> pause_;
  std::vector<std::string> files_;
  lua_State* main_ = nullptr;
  /// Null before the first call, and after one that failed.
  lua_State* thread_ = nullptr;
};

/// The tables that are made while it lives do not advance the count. They are the module's own.
class UncountedTables {
 public:
  explicit UncountedTables(lua_State* lua)
      : machine_(Machine::Of(lua)), count_(machine_.TablesMade()) {}
  UncountedTables(const UncountedTables&) = delete;
  UncountedTables& operator=(const UncountedTables&) = delete;
  ~UncountedTables() { machine_.SetTablesMade(count_); }

 private:
  Machine& machine_;
  lua_Integer count_;
};

/// For the Lua function at the top.
void AppendBytecode(lua_State* lua, std::string& bytes, bool strip);

/// For the table at the top.
void MakeValuesWeak(lua_State* lua);

inline void Charge(lua_State* lua, std::uint64_t instructions) {
  Machine::Of(lua).Charge(lua, instructions);
}

/// Keeps the address of a constant, for tables that no script can read. A light userdata would
/// hand it back writable.
template <class T>
void PushAddress(lua_State* lua, const T* constant) {
  lua_pushinteger(lua, static_cast<lua_Integer>(std::bit_cast<std::intptr_t>(constant)));
}
/// What `PushAddress` pushed. Null for nil and for a function.
template <class T>
const T* AddressAt(lua_State* lua, int index) {
  return std::bit_cast<const T*>(static_cast<std::intptr_t>(lua_tointeger(lua, index)));
}

inline void PushText(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

/// Raises unless the value is a string. The text lasts as long as that string.
std::string_view TextAt(lua_State* lua, int index);

/// Sets a field of the table at the top to a function. It takes over as its upvalue what was there.
void Replace(lua_State* lua, const char* name, lua_CFunction function);

/// From such a function: runs the one that it replaced, on the same arguments.
int CallReplaced(lua_State* lua);

/// Pushes a new metatable that scripts can neither read nor replace.
void PushSealedMetatable(lua_State* lua, const char* name, const luaL_Reg* functions);

/// Sets a global to a table whose entries `index` makes when they are first read.
void SetLazyGlobal(lua_State* lua, const char* name, lua_CFunction index);
/// Ends such a function, whose result is at the top.
int KeepInIndexed(lua_State* lua);

/// The userdata at `index`, if its metatable is the one that the registry has under `key`.
void* UserdataAt(lua_State* lua, int index, const void* key);

}  // namespace warren::lua
