#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <array>
#include <cstdint>
#include <set>

namespace warren::lua {

/// Keeps the entities that share an endless loop from each taking a whole budget at once. Only
/// running a call shows whether it ends. So one that stays long in the lines where another passed a
/// limit is paused, and the paused calls share a small part of a budget in each update.
///
/// A world's calls run one at a time. All amounts are instructions.
class Runaways {
 public:
  /// Starts to watch a call, which may do `usual` work wherever it likes.
  void BeginCall(std::uint64_t budget, std::uint64_t usual);
  /// The same for a paused call, unless it must wait. Those that are `bulky` go on one at a time,
  /// or all of them would come to hold as much memory as they may at once.
  /// `granted` gains the call's share, and one that has gone past that waits until it has caught
  /// up.
  bool ResumeCall(std::uint64_t spent, std::uint64_t& granted, bool bulky);
  bool IsWatching(std::uint64_t spent) const { return resumed_ || spent >= watch_from_; }
  /// For the hook of the call that is being watched.
  bool ShouldPause(lua_State* lua, lua_Debug* where, std::uint64_t spent);
  /// That call has been paused; or has passed a limit.
  void NotePause();
  void NoteOverrun(std::uint64_t budget);

  void EndUpdate(std::uint64_t budget);
  /// After an edit, which may have mended the lines or moved them.
  void ForgetLines() { lines_.clear(); }

 private:
  /// Digests of the files and lines in which calls have passed a limit.
  std::set<std::uint64_t> lines_;
  /// What calls may still do in those lines, only to be paused. One that ends takes none of it.
  std::uint64_t spare_ = 0;
  /// What a paused call may do in this update; and the first that is bulky, until it has.
  std::uint64_t share_ = 0;
  std::uint64_t bulky_share_ = 0;
  /// How many calls this update has paused.
  std::uint64_t paused_ = 0;

  // Of the call that is being watched.
  std::uint64_t watch_from_ = 0;
  std::uint64_t pause_from_ = 0;
  bool resumed_ = false;
  std::size_t looks_ = 0;
  std::array<std::uint64_t, 32> last_lines_ = {};
};

}  // namespace warren::lua
