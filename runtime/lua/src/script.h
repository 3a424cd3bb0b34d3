#pragma once

#include <map>
#include <memory>

#include "capture.h"
#include "cascade.h"
#include "machine.h"
#include "program.h"
#include "restore.h"
#include "view_nodes.h"
#include "warren/value.h"
#include "warren/world.h"

namespace warren::lua {

class Host;
struct Commons;

/// Where a call leaves what it does to the world, beyond writing components.
struct Outlets {
  EventManager& events;
  Commands& commands;
  /// Null unless it is the call of a handler.
  Cascade::Turn* turn = nullptr;
};

/// One version of a script, running for one entity. After a fault it can only give up its
/// variables. A call that returns no fault may have been paused.
class Script : public Machine {
 public:
  /// It takes its files from `pinned` where that has them, and otherwise their latest versions.
  Script(Host& host, Entity self, std::shared_ptr<const Program> pinned);

  static Script& Of(lua_State* lua) { return static_cast<Script&>(Machine::Of(lua)); }

  /// Builds the environment, and runs the top level of a file that has code; or goes on with that.
  std::optional<Fault> Load(const std::string& filename);
  /// The files that the top level has asked for so far.
  const std::shared_ptr<Program>& GetProgram() const { return program_; }
  /// After `Load`, takes over the variables of an earlier script.
  std::optional<Fault> Restore(const Variables& variables, const History& history, bool edited,
                               Shortfall& shortfall);
  /// Copies out the variables, and their history unless that is null. A fault changes neither.
  std::optional<Fault> Capture(Variables& variables, History* history);
  /// Calls a global function, if the script has it. `usual` is as for `Call`.
  std::optional<Fault> Invoke(const Outlets& outlets, const char* function, std::optional<float> dt,
                              std::uint64_t usual);
  /// Calls the script's handlers of the event and of its bases.
  std::optional<Fault> Receive(const Outlets& outlets, ConstView event, std::uint64_t usual);
  /// Goes on with one of those two.
  std::optional<Fault> Continue(const Outlets& outlets);
  /// Stops counting the events and commands that the world has finished with.
  void ReleaseWaiting();

  // For the functions that scripts call.
  World& GetWorld() const { return world_; }
  Entity Self() const { return self_; }
  Commons& GetCommons() const;
  bool IsAtTopLevel() const { return outlets_ == nullptr; }
  /// Makes a file a part of the program. The reference lasts until the next is added.
  const Program::File& AddFile(const std::string& filename);
  /// Raises at the top level, which runs again after each reload and load.
  const Outlets& CheckMayChangeWorld(lua_State* lua, std::string_view action) const;
  /// Counts an event or a command against the limits, until `seconds` have passed.
  void Reserve(lua_State* lua, std::size_t bytes, double seconds);
  /// Checks and counts a command, and gives the way to queue it.
  Commands& ReserveCommand(lua_State* lua, std::size_t bytes);
  /// Notes that the entity's components may have grown, and raises if they are past the limit.
  void NoteGrowth(lua_State* lua, std::size_t bytes);

  /// How many entities the script has met, and the count at which to forget the dead ones.
  lua_Integer entities_met = 0;
  lua_Integer next_sweep = 0;
  EarlierValues earlier;
  /// How often each coroutine that the top level made has been resumed since.
  std::map<const lua_State*, std::uint64_t> resumes;

 private:
  /// Without a `body`, it resumes.
  std::optional<Fault> Run(FunctionRef<void(lua_State*)> body, std::uint64_t usual = 0);

  Host& host_;
  World& world_;
  Entity self_;
  std::shared_ptr<const Program> pinned_;
  std::shared_ptr<Program> program_ = std::make_shared<Program>();
  TopLevel top_level_;
  /// Those of the call under way. Null at the top level.
  const Outlets* outlets_ = nullptr;
  /// The bytes of waiting events and commands, by the world time at which they are over.
  std::map<double, std::size_t> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::size_t unmeasured_growth_ = 0;
};

/// Pushes a global without running a metamethod, and returns its type.
int PushGlobal(lua_State* lua, const char* name);

/// The type that the string at `name` means, as in a template.
Result<const TypeInfo*> ResolveType(lua_State* lua, int name, TypeKind kind);

}  // namespace warren::lua
