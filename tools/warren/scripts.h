#pragma once

#include <map>
#include <string>
#include <vector>

#include "warren/result.h"

namespace warren::command {

struct ScriptFile {
  std::string path;
  std::string text;
};

/// Reads a Lua script. One that Lua does not compile is an error, if the command was built with
/// Lua.
Result<ScriptFile> ReadScript(const std::string& path);

/// Reads those below the folders, by filename. An earlier folder hides a later one.
Result<std::map<std::string, ScriptFile>> ReadScripts(const std::vector<std::string>& folders);

}  // namespace warren::command
