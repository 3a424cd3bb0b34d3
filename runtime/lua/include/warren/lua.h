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

struct ScriptOptions {
  /// What `ScriptComponent::filename` is relative to. When empty, no file is ever read.
  std::string folder = ".";
  /// The text of scripts, by filename. These hide the folder's.
  std::map<std::string, std::string> sources = {};
  /// How often `Update` looks for edited files, in seconds of real time. 0 is never.
  double watch_seconds = 0.25;
  /// For one call of a script.
  std::uint64_t max_instructions = 10'000'000;
  /// For one entity's script. Its Lua data, its entity's components and its waiting events may
  /// each take this much.
  std::size_t max_bytes = std::size_t{16} << 20U;
  /// Varies the numbers of `math.random`, in scripts that have not yet used it.
  std::uint64_t random_seed = 0;
  /// Hears each line that a script prints. Without it, they go to standard output.
  std::function<void(std::string_view)> on_print = {};
};

/// Replaces the world's options, which start as the defaults, then does as `ReloadScripts`. Call
/// both between updates. They fail in a world that lacks the module.
Status ConfigureScripts(World& world, ScriptOptions options);

/// Reads each script that has been used again. One that has changed restarts at its next call, even
/// if it was switched off. One that no longer compiles keeps its old code, and is returned as an
/// error the first time.
Status ReloadScripts(World& world);

}  // namespace warren
