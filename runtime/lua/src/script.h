#pragma once

#include <map>

#include "capture.h"
#include "machine.h"
#include "restore.h"
#include "view_nodes.h"
#include "warren/value.h"
#include "warren/world.h"

namespace warren::lua {

/// One version of a script, running for one entity. After a fault it can only give up its
/// variables.
class Script : public Machine {
 public:
  Script(const ScriptOptions& options, World& world, Entity self)
      : Machine(options), world_(world), self_(self) {}

  static Script& Of(lua_State* lua) { return static_cast<Script&>(Machine::Of(lua)); }

  /// Builds the environment, and runs the top level of code that the host compiled.
  std::optional<Fault> Load(std::string_view bytecode);
  /// After `Load`, takes over the variables of an earlier script.
  std::optional<Fault> Restore(const Variables& variables, const History& history, bool edited,
                               Shortfall& shortfall);
  /// Copies out the variables, and their history unless that is null. A fault changes neither.
  std::optional<Fault> Capture(Variables& variables, History* history);
  /// Calls a global function, if the script has it.
  std::optional<Fault> Invoke(EventManager& events, const char* function, std::optional<float> dt);
  /// Calls the script's handlers of the event and of its bases.
  std::optional<Fault> Receive(EventManager& events, ConstView event);
  /// Stops counting the events that the world has finished with.
  void ReleaseEvents();

  // For the functions that scripts call.
  World& GetWorld() const { return world_; }
  Entity Self() const { return self_; }
  /// Raises at the top level, which runs again after each reload and load.
  void CheckMayChangeWorld(lua_State* lua, std::string_view action) const;
  /// Counts an event against the limit until `seconds` have passed, and gives the way to send it.
  EventManager& ReserveEvent(lua_State* lua, std::size_t bytes, double seconds);
  /// Notes that the entity's components may have grown, and raises if they are past the limit.
  void NoteGrowth(lua_State* lua, std::size_t bytes);

  /// How many entities the script has met, and the count at which to forget the dead ones.
  lua_Integer entities_met = 0;
  lua_Integer next_sweep = 0;
  EarlierValues earlier;
  /// How often each coroutine that the top level made has been resumed since.
  std::map<const lua_State*, std::uint64_t> resumes;

 private:
  std::optional<Fault> Run(FunctionRef<void(lua_State*)> body);

  World& world_;
  Entity self_;
  TopLevel top_level_;
  /// Null at the top level.
  EventManager* events_ = nullptr;
  /// The bytes of waiting events, by the world time at which they are over.
  std::map<double, std::size_t> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::size_t unmeasured_growth_ = 0;
};

/// Pushes a global without running a metamethod, and returns its type.
int PushGlobal(lua_State* lua, const char* name);

/// The type that the string at `name` means, as in a template.
Result<const TypeInfo*> ResolveType(lua_State* lua, int name, TypeKind kind);

}  // namespace warren::lua
