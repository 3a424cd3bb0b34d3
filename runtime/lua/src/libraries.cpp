#include "libraries.h"

#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "digests.h"
#include "entities.h"
#include "script.h"

namespace warren::lua {
namespace {

/// The registry's key for the libraries by name.
constexpr char kLibrariesKey = 0;

/// A digest of the key and value at the top, which is the same in every state for what the sandbox
/// has put in a library.
std::uint64_t DigestOfEntry(lua_State* lua, std::size_t library) {
  constexpr std::size_t kLongestText = 100;
  std::uint64_t value = 0;
  if (lua_type(lua, -2) != LUA_TSTRING) return 0;
  if (const lua_CFunction function = lua_tocfunction(lua, -1)) {
    value = reinterpret_cast<std::uintptr_t>(function);
  } else if (lua_type(lua, -1) == LUA_TNUMBER) {
    value = std::bit_cast<std::uint64_t>(lua_tonumber(lua, -1)) + lua_isinteger(lua, -1);
  } else if (lua_type(lua, -1) == LUA_TSTRING) {
    value = TypeIdOf(TextAt(lua, -1).substr(0, kLongestText));
  } else if (lua_istable(lua, -1)) {
    value = static_cast<std::uint64_t>(Machine::Of(lua).SerialOfTable(lua, -1));
  } else if (const EntityData* data = EntityAt(lua, -1)) {
    value = data->entity == Script::Of(lua).Self() ? 1 : 0;
  }
  return (TypeIdOf(TextAt(lua, -2)) + library) * 0x9e3779b97f4a7c15U + value;
}

/// The digests of the sandbox's own entries, and of the names of its functions.
struct Sandbox {
  std::unordered_set<std::uint64_t> entries;
  std::unordered_map<lua_CFunction, std::uint64_t> names;
};

/// The first call must come before any script has run.
const Sandbox& SandboxOf(lua_State* lua) {
  static const Sandbox kSandbox = [&] {
    Sandbox sandbox;
    for (std::size_t library = 0; library < kLibrariesWithVariables; ++library) {
      PushLibrary(lua, kLibraries[library]);
      for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        const std::string_view name = TextAt(lua, -2);
        // That table is the script's to fill.
        if (name != "OnEvent") sandbox.entries.insert(DigestOfEntry(lua, library));
        if (const lua_CFunction function = lua_tocfunction(lua, -1)) {
          sandbox.names[function] += Combine(library, TypeIdOf(name));
        }
      }
      lua_pop(lua, 1);
    }
    return sandbox;
  }();
  return kSandbox;
}

}  // namespace

void NoteLibraries(lua_State* lua) {
  lua_createtable(lua, 0, kLibraryCount);
  for (const std::string_view name : kLibraries) {
    PushText(lua, name);
    name == kRequired ? lua_newtable(lua) : static_cast<void>(PushGlobal(lua, name.data()));
    lua_rawset(lua, -3);
  }
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kLibrariesKey);
  SandboxOf(lua);
}

std::uint64_t NameInSandbox(lua_State* lua) {
  const auto& names = SandboxOf(lua).names;
  const auto found = names.find(lua_tocfunction(lua, -1));
  if (found != names.end()) return found->second;
  // The functions of `Events` are made on their first use.
  std::uint64_t digest = 0;
  PushLibrary(lua, "Events");
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    if (lua_rawequal(lua, -1, -4) != 0 && lua_type(lua, -2) == LUA_TSTRING) {
      digest += TypeIdOf(TextAt(lua, -2));
    }
  }
  lua_pop(lua, 1);
  return digest;
}

void PushLibrary(lua_State* lua, std::string_view name) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kLibrariesKey);
  PushText(lua, name);
  lua_rawget(lua, -2);
  lua_remove(lua, -2);
}

bool IsSandboxEntry(lua_State* lua, std::size_t library) {
  return SandboxOf(lua).entries.contains(DigestOfEntry(lua, library));
}

}  // namespace warren::lua
