#include "require.h"

#include <algorithm>
#include <string>

#include "libraries.h"
#include "script.h"
#include "warren/text.h"

namespace warren::lua {
namespace {

// What `require` has on its stack, above the name.
constexpr int kResultsByFile = 2;
constexpr int kRequiredFile = 3;

[[noreturn]] void RefuseRequire(lua_State* lua, std::string_view name, std::string_view why) {
  Raise(lua, Cat("cannot require '", name, "': ", why));
}

std::string FilenameOf(lua_State* lua, std::string_view name) {
  constexpr std::string_view kExtension = ".lua";
  constexpr std::size_t kLongestName = sizeof ScriptComponent::filename - 1 - kExtension.size();
  if (name.empty() || name.size() > kLongestName || name.find('\0') != std::string_view::npos) {
    Raise(lua, Cat("require takes a name such as \"quests.rewards\", of up to ", kLongestName,
                   " bytes"));
  }
  std::string filename(name);
  std::ranges::replace(filename, '.', '/');
  return filename.append(kExtension);
}

int KeepResult(lua_State* lua, int /*status*/, lua_KContext /*unused*/) {
  if (lua_isnil(lua, -1)) lua_pushboolean(lua, 1);
  lua_pushvalue(lua, kRequiredFile);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, kResultsByFile);
  return 1;
}

int Require(lua_State* lua) {
  // Whether or not the host has to read and compile the file, since that depends on other scripts.
  constexpr std::uint64_t kCostOfFile = 5000;
  lua_settop(lua, 1);
  const std::string_view name = TextAt(lua, 1);
  const std::string filename = FilenameOf(lua, name);
  PushLibrary(lua, kRequired);
  PushText(lua, filename);
  lua_pushvalue(lua, kRequiredFile);
  if (lua_rawget(lua, kResultsByFile) != LUA_TNIL) return 1;

  Script& script = Script::Of(lua);
  if (!script.IsAtTopLevel()) {
    RefuseRequire(lua, name,
                  "only the top level loads a file, since it is what runs again after a reload or "
                  "a load; require it there first");
  }
  Charge(lua, kCostOfFile);
  const Program::File* known = script.GetProgram()->Find(filename);
  if (known != nullptr && known->code) {
    RefuseRequire(lua, name, "its top level has not ended; scripts cannot require each other");
  }
  const Program::File& file = known != nullptr ? *known : script.AddFile(filename);
  if (!file.code) {
    RefuseRequire(
        lua, name,
        name.ends_with(".lua") ? "leave out the .lua" : Cat(filename, ": ", file.source->lack));
  }
  script.PushChunk(lua, filename, file.code->bytecode, "b");
  lua_pushvalue(lua, 1);
  lua_pushvalue(lua, kRequiredFile);
  lua_callk(lua, 2, 1, 0, KeepResult);
  return KeepResult(lua, LUA_OK, 0);
}

}  // namespace

void OpenRequire(lua_State* lua) { lua_register(lua, "require", Require); }

}  // namespace warren::lua
