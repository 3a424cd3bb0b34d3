#include "faults.h"

#include <charconv>
#include <cstdlib>
#include <utility>

#include "warren/text.h"

namespace warren::lua {
namespace {

std::string_view FileOf(const lua_Debug& function) { return function.source + 1; }

/// Its `currentline` is not above 0 when no function is written in Lua.
lua_Debug InnermostFrame(lua_State* lua) {
  lua_Debug frame = {};
  for (int level = 0; frame.currentline <= 0 && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
  }
  return frame;
}

/// What Lua puts before the line in its messages, in which it cuts a long filename short.
std::string PrefixOf(std::string_view file) {
  constexpr std::string_view kDots = "...";
  constexpr std::size_t kRoom = LUA_IDSIZE - 1;
  if (file.size() <= kRoom) return Cat(file, ":");
  return Cat(kDots, file.substr(file.size() - (kRoom - kDots.size())), ":");
}

/// Moves a position from the start of `text` to the fault, if there is one.
bool TakePosition(std::string_view& text, std::span<const std::string> files, Fault& fault) {
  for (const std::string& file : files) {
    const std::string prefix = PrefixOf(file);
    const std::size_t end = text.find(": ", prefix.size());
    if (!text.starts_with(prefix) || end == std::string_view::npos) continue;
    int line = 0;
    const char* last = text.data() + end;
    if (std::from_chars(text.data() + prefix.size(), last, line).ptr != last) continue;
    fault.line = line;
    fault.file = file;
    text.remove_prefix(end + 2);
    return true;
  }
  return false;
}

[[noreturn]] void RaiseIn(lua_State* lua, const lua_Debug& function, int line,
                          std::string_view message) {
  const std::string text =
      Cat(line > 0 ? Cat(PrefixOf(FileOf(function)), line, ": ") : "", message);
  lua_pushlstring(lua, text.data(), text.size());
  lua_error(lua);
  std::abort();
}

lua_Debug FunctionAtTop(lua_State* lua) {
  lua_Debug function = {};
  lua_pushvalue(lua, -1);
  lua_getinfo(lua, ">S", &function);
  return function;
}

}  // namespace

std::string_view FileOfFunction(lua_State* lua) { return FileOf(FunctionAtTop(lua)); }

Fault FaultHere(lua_State* lua, const char* code, std::string message) {
  const lua_Debug frame = InnermostFrame(lua);
  if (frame.currentline <= 0) return {code, std::move(message)};
  return {code, std::move(message), frame.currentline, std::string(FileOf(frame))};
}

Fault DescribeError(lua_State* lua, std::span<const std::string> files) {
  constexpr std::size_t kLongestMessage = 1000;
  if (lua_type(lua, -1) != LUA_TSTRING) {
    return FaultHere(lua, "W0703",
                     Cat("the script raised a ", luaL_typename(lua, -1), " as an error"));
  }
  Fault fault = FaultHere(lua, "W0703", {});
  std::size_t size = 0;
  const char* start = lua_tolstring(lua, -1, &size);
  std::string_view text = std::string_view(start, size).substr(0, kLongestMessage);
  // Each coroutine that an error leaves puts its position in front, so the last one is the cause.
  while (TakePosition(text, files, fault)) {
  }
  fault.message = text;
  return fault;
}

void Raise(lua_State* lua, std::string_view message) {
  const lua_Debug frame = InnermostFrame(lua);
  RaiseIn(lua, frame, frame.currentline, message);
}

void RaiseAtFunction(lua_State* lua, std::string_view message) {
  const lua_Debug function = FunctionAtTop(lua);
  RaiseIn(lua, function, function.linedefined, message);
}

}  // namespace warren::lua
