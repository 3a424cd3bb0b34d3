#include "tools/warren/scripts.h"

#include <charconv>
#include <memory>

#include "warren/detail/words.h"
#include "warren/errors.h"
#include "warren/platform/files.h"
#include "warren/platform/folders.h"
#include "warren/text.h"

#if WARREN_HAS_LUA
#include <lauxlib.h>
#include <lua.h>
#endif

namespace warren::command {
namespace {

/// What Lua says of the text, which starts with `:LINE: ` if it has a place. Empty if it compiles.
std::string LuaFault([[maybe_unused]] std::string_view text) {
#if WARREN_HAS_LUA
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
  if (!lua) return "not enough memory";
  if (luaL_loadbufferx(lua.get(), text.data(), text.size(), "=", "t") != LUA_OK) {
    return lua_tostring(lua.get(), -1);
  }
#endif
  return {};
}

Status CheckSyntax(const std::string& path, std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr std::size_t kLongestMessage = 1000;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (LooksLikeUtf16(text)) {
    return At({path}, Error("W0702", "this file is UTF-16; save it as UTF-8"));
  }
  std::string fault = LuaFault(text).substr(0, kLongestMessage);
  if (fault.empty()) return {};
  SourceLocation location = {path};
  if (const std::size_t end = fault.find(": ");
      fault.starts_with(':') && end != std::string::npos) {
    std::from_chars(fault.data() + 1, fault.data() + end, location.line);
    fault.erase(0, end + 2);
  }
  const std::vector<std::string_view> lines = detail::Split(text, "\n");
  if (location.line != 0 && location.line <= lines.size()) {
    location.text = detail::Split(lines[location.line - 1], "\r").front();
  }
  return At(std::move(location), Error("W0702", fault));
}

}  // namespace

Result<ScriptFile> ReadScript(const std::string& path) {
  Result<std::string> text = platform::ReadText(path, SIZE_MAX);
  if (!text) return Status(text);
  if (Status syntax = CheckSyntax(path, *text); !syntax) return syntax;
  return ScriptFile{path, std::move(*text)};
}

Result<std::map<std::string, ScriptFile>> ReadScripts(const std::vector<std::string>& folders) {
  constexpr std::string_view kExtensions[] = {".lua"};
  const auto listings = platform::ListFolders(folders, kExtensions);
  Status faults;
  std::map<std::string, ScriptFile> scripts;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    for (const auto& [name, path] : listings[i].files) {
      const auto [entry, added] = scripts.try_emplace(name);
      if (!added) continue;
      Result<ScriptFile> script = ReadScript(path);
      faults.Add(script);
      if (script) entry->second = std::move(*script);
    }
    if (listings[i].failure.empty()) continue;
    faults.Add(
        At({folders[i]}, Error("W0701", "cannot list this script folder: ", listings[i].failure)));
  }
  if (!faults) return faults;
  return scripts;
}

}  // namespace warren::command
