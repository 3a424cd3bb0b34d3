#pragma once

#include <span>
#include <string>

#include "warren/lua.h"
#include "warren/module.h"

namespace warren::lua {

struct ScriptText {
  /// As diagnostics name it.
  std::string path;
  std::string text;
};

/// Looks a filename up, by the rule of `ScriptOptions`. Each module follows its dependencies.
Result<ScriptText> FindScript(const std::string& filename, const ScriptOptions& options,
                              std::span<const detail::ModuleInfo* const> modules);

}  // namespace warren::lua
