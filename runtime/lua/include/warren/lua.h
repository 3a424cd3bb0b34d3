#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "warren/detail/lua.module.h"
#include "warren/result.h"
#include "warren/script.warren.h"

// A world that has `modules::lua()` runs the script of each entity that has a `ScriptComponent`.
namespace warren {

class World;

/// A `ScriptComponent::filename` is looked up in `sources`, then below `folder`, then among the
/// `SCRIPTS` of the world's modules. With the defaults, no file is ever read.
struct ScriptOptions {
  /// The text of scripts, by filename.
  std::map<std::string, std::string> sources = {};
  std::string folder = {};
  /// Above 0, turns on live editing: modules' scripts are read from their `SCRIPTS` folders, where
  /// those exist, and `Update` looks for edited files this often, in real time.
  double watch_seconds = 0;
  /// For one call of a script.
  std::uint64_t max_instructions = 10'000'000;
  /// For one entity's script. Its Lua data, its entity's components and its waiting events and
  /// commands may each take this much.
  std::size_t max_memory_bytes = std::size_t{16} << 20U;
  /// Varies the numbers of `math.random`, in scripts that have not yet used it.
  std::uint64_t random_seed = 0;
  /// Hears each line that a script prints. Without it, they go to standard output.
  std::function<void(std::string_view)> on_print = {};
};

/// Replaces the world's options, which start as the defaults, and looks up again each script that
/// has been used. One that has changed takes over at its next call, even if it was switched off.
/// One that is gone or no longer compiles keeps its old code, and is returned as an error the first
/// time. Call it between updates. It fails in a world that lacks the module.
Status ConfigureScripts(World& world, ScriptOptions options);

}  // namespace warren
