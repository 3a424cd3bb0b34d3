#include "digests.h"

#include <string>

#include "libraries.h"
#include "script.h"

namespace warren::lua {
namespace {

/// Reads a function that Lua 5.4 has dumped without its debug information. The dump still has line
/// numbers, and the places of the function's upvalues, which any edit above it may change.
class Dump {
 public:
  explicit Dump(std::string_view bytes) : rest_(bytes) {
    constexpr std::size_t kHeader = 16 + sizeof(lua_Integer) + sizeof(lua_Number);
    Take(kHeader);
  }

  std::uint64_t ReadFunction(bool outermost) {
    constexpr std::size_t kInstruction = 4;
    constexpr std::size_t kUpvalue = 3;
    Skip(3);  // Its source, and its first and last lines.
    const std::string_view start = rest_;
    Take(3);  // Its parameters and registers.
    Take(Count() * kInstruction);
    for (std::size_t constants = Count(); constants > 0; --constants) SkipConstant();
    std::uint64_t digest = TypeIdOf(start.substr(0, start.size() - rest_.size()));
    const std::string_view upvalues = Take(Count() * kUpvalue);
    if (!outermost) digest = Combine(digest, TypeIdOf(upvalues));
    for (std::size_t inner = Count(); inner > 0; --inner)
      digest = Combine(digest, ReadFunction(false));
    Skip(4);  // Its empty lists of debug information.
    return digest;
  }

 private:
  std::string_view Take(std::size_t size) {
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  unsigned Byte() { return rest_.empty() ? 0 : static_cast<unsigned char>(Take(1).front()); }

  /// Seven bits to a byte, of which the last has its top bit set.
  std::size_t Count() {
    std::size_t count = 0;
    for (unsigned byte = 0; byte < 0x80 && !rest_.empty();) {
      byte = Byte();
      count = count << 7U | (byte & 0x7fU);
    }
    return count;
  }

  void Skip(int counts) {
    for (; counts > 0; --counts) Count();
  }

  void SkipConstant() {
    const unsigned tag = Byte();
    const unsigned type = tag & 0xfU;
    if (type == LUA_TNUMBER) Take(tag == type ? sizeof(lua_Integer) : sizeof(lua_Number));
    if (type == LUA_TSTRING) Take(Count() - 1);
  }

  std::string_view rest_;
};

}  // namespace

std::uint64_t DigestOfCode(lua_State* lua) {
  if (!lua_isfunction(lua, -1)) return 0;
  std::string bytes;
  const bool native = lua_iscfunction(lua, -1) != 0;
  if (!native) AppendBytecode(lua, bytes, /*strip=*/true);
  std::uint64_t digest = native ? NameInSandbox(lua) : Dump(bytes).ReadFunction(true);
  for (int i = 1; const char* name = lua_getupvalue(lua, -1, i); ++i) {
    const bool text = native && lua_type(lua, -1) == LUA_TSTRING;
    digest = Combine(digest, TypeIdOf(text ? TextAt(lua, -1) : name));
    lua_pop(lua, 1);
  }
  return digest;
}

std::uint64_t DigestOfProgress(lua_State* lua) {
  if (lua_State* thread = lua_tothread(lua, -1)) return Script::Of(lua).resumes[thread];
  std::uint64_t digest = 0;
  for (int i = 1; lua_iscfunction(lua, -1) != 0 && lua_getupvalue(lua, -1, i) != nullptr; ++i) {
    if (lua_isthread(lua, -1)) digest += DigestOfProgress(lua);
    if (lua_isinteger(lua, -1) != 0) digest += static_cast<std::uint64_t>(lua_tointeger(lua, -1));
    if (lua_type(lua, -1) == LUA_TUSERDATA) {
      const auto size = static_cast<std::size_t>(lua_rawlen(lua, -1));
      digest += TypeIdOf({static_cast<const char*>(lua_touserdata(lua, -1)), size});
    }
    lua_pop(lua, 1);
  }
  return digest;
}

}  // namespace warren::lua
