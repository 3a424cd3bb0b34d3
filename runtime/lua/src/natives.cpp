#include "natives.h"

#include <cmath>
#include <exception>
#include <new>

#include "entities.h"
#include "ordering.h"
#include "reader.h"
#include "script.h"
#include "views.h"
#include "warren/lua_functions.h"
#include "warren/text.h"
#include "world_access.h"
#include "writer.h"

namespace warren::lua {
namespace {

using detail::BoundFunction;
using detail::ScriptType;
using detail::ScriptValue;

constexpr std::uint64_t kCostOfValue = 10;

/// Checks and copies the arguments of one call.
class ArgumentReader {
 public:
  ArgumentReader(lua_State* lua, std::string_view function)
      : lua_(lua), function_(function), writer_(lua) {}

  ScriptValue ReadArgument(const ScriptType& type, int index) {
    path_ = {index};
    return Read(type, index);
  }

 private:
  void Expect(bool fine, int index, std::string_view wanted) const {
    if (fine) return;
    std::string place = Cat("argument ", path_.front());
    for (const lua_Integer position : std::span(path_).subspan(1)) place += Cat("[", position, "]");
    const char* given =
        EntityAt(lua_, index) != nullptr       ? "an entity"
        : IsView(lua_, index)                  ? "a view"
        : lua_type(lua_, index) == LUA_TNUMBER ? luaL_tolstring(lua_, index, nullptr)
        : lua_isnil(lua_, index)               ? "nil"
                                 : lua_pushfstring(lua_, "a %s", luaL_typename(lua_, index));
    Raise(lua_, Cat(place, " of Native.", function_, " takes ", wanted, ", but is given ", given));
  }

  /// One string can be in a list many times over.
  void Count(std::size_t bytes) {
    Charge(lua_, kCostOfValue + bytes / kBytesPerInstruction);
    Machine::Of(lua_).CheckBytes(lua_, bytes_ += bytes, "one call's arguments");
  }

  std::int64_t ReadInteger(const ScriptType& type, int index) const {
    int exact = 0;
    const lua_Integer number = lua_tointegerx(lua_, index, &exact);
    Expect(lua_type(lua_, index) == LUA_TNUMBER && exact != 0, index, "an integer");
    if (number < type.min || number > type.max) {
      Expect(false, index, Cat("an integer from ", type.min, " to ", type.max));
    }
    return number;
  }

  double ReadNumber(const ScriptType& type, int index) const {
    Expect(lua_type(lua_, index) == LUA_TNUMBER, index, "a number");
    const double number = lua_tonumber(lua_, index);
    const bool too_large =
        std::isfinite(number) && std::abs(number) > std::numeric_limits<float>::max();
    Expect(type.kind == ScriptType::kDouble || !too_large, index, "a number that fits a float");
    return number;
  }

  std::vector<ScriptValue> ReadList(const ScriptType& element, int index) {
    luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
    ReplaceViewByCopy(lua_, index);
    const std::optional<lua_Integer> count = LengthOfList(lua_, index);
    Expect(count && TypeOfTable(lua_, index) == nullptr, index, "a list");
    std::vector<ScriptValue> elements;
    for (lua_Integer i = 1; i <= count.value_or(0); ++i) {
      path_.push_back(i);
      lua_rawgeti(lua_, index, i);
      elements.push_back(Read(element, lua_gettop(lua_)));
      lua_pop(lua_, 1);
      path_.pop_back();
    }
    return elements;
  }

  ScriptValue Read(const ScriptType& type, int index) {
    Count(sizeof(ScriptValue));
    ScriptValue value;
    switch (type.kind) {
      case ScriptType::kBool:
        Expect(lua_isboolean(lua_, index), index, "true or false");
        return {lua_toboolean(lua_, index) != 0};
      case ScriptType::kInteger:
        return {ReadInteger(type, index)};
      case ScriptType::kFloat:
      case ScriptType::kDouble:
        return {ReadNumber(type, index)};
      case ScriptType::kText:
        Expect(lua_type(lua_, index) == LUA_TSTRING, index, "a string");
        Count(TextAt(lua_, index).size());
        return {std::string(TextAt(lua_, index))};
      case ScriptType::kEntity:
        // A list of entities has `false` for one that has gone.
        if (path_.size() > 1 && lua_toboolean(lua_, index) == 0) return {Entity()};
        Expect(EntityAt(lua_, index) != nullptr, index, "an entity");
        return {EntityAt(lua_, index)->entity};
      case ScriptType::kMessage:
        Expect(lua_istable(lua_, index) || IsView(lua_, index), index, type.message->name);
        Count(type.message->layout.size);
        value.message = writer_.Build(DefaultsOf(*type.message), {.type = type.message}, index);
        break;
      case ScriptType::kOptional:
        if (!lua_isnil(lua_, index)) value.elements.push_back(Read(*type.element, index));
        break;
      case ScriptType::kList:
        value.elements = ReadList(*type.element, index);
        break;
      case ScriptType::kNothing:
        break;
    }
    return value;
  }

  lua_State* lua_;
  std::string_view function_;
  Writer writer_;
  /// The argument's position, then those in its lists.
  std::vector<lua_Integer> path_;
  std::size_t bytes_ = 0;
};

void PushResult(lua_State* lua, const ScriptType& type, const ScriptValue& value) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  Charge(lua, kCostOfValue);
  if (value.message) return PushMessage(lua, *value.message);
  if (type.kind == ScriptType::kOptional) {
    return value.elements.empty() ? lua_pushnil(lua)
                                  : PushResult(lua, *type.element, value.elements.front());
  }
  if (type.kind != ScriptType::kList) return PushScalar(lua, value.scalar);
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const ScriptValue& element : value.elements) {
    PushResult(lua, *type.element, element);
    KeepPlaceOfNil(lua);
    lua_rawseti(lua, -2, ++count);
  }
}

/// For the name at `index`. The copy keeps a function alive that binds another in its place.
std::shared_ptr<const BoundFunction> FunctionNamed(lua_State* lua, int index) {
  constexpr std::size_t kLongestName = 200;
  const auto& functions = Script::Of(lua).GetCommons().functions;
  if (const auto found = functions.find(TextAt(lua, index)); found != functions.end()) {
    return found->second;
  }
  const std::string_view name = TextAt(lua, index).substr(0, kLongestName);
  std::vector<std::string_view> names;
  names.reserve(functions.size());
  for (const auto& [bound, function] : functions) names.push_back(bound);
  Charge(lua, names.size() * name.size());
  Raise(lua, Cat("the game has bound no function '", name, "'", DidYouMean(name, names)));
}

/// Gives the result, or else says in `failure` what follows the function's name in the error.
ScriptValue RunBound(const BoundFunction& function, ScriptCall& call,
                     std::span<ScriptValue> arguments, std::string& failure) {
  try {
    Result<ScriptValue> result = function.call(call, arguments);
    if (result) {
      call.world.Report(result);
      return std::move(*result);
    }
    failure = " failed";
    const char* separator = ": ";
    for (const Diagnostic& fault : result.Diagnostics()) {
      failure += std::exchange(separator, "; ") + fault.message;
    }
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& exception) {
    failure = Cat(" threw an exception: ", exception.what());
  } catch (...) {
    failure = " threw an exception";
  }
  return {};
}

/// `Native.Name(...)`, whose upvalue is that name.
int CallNative(lua_State* lua) {
  const Script& script = Script::Of(lua);
  const std::string_view name = TextAt(lua, lua_upvalueindex(1));
  const std::shared_ptr<const BoundFunction> function = FunctionNamed(lua, lua_upvalueindex(1));
  const Outlets& outlets = script.CheckMayChangeWorld(lua, "call a bound function");
  const int count = static_cast<int>(function->parameters.size());
  if (lua_gettop(lua) > count) {
    Raise(lua,
          Cat("Native.", name, " is given ", lua_gettop(lua), " arguments, but takes ", count));
  }
  luaL_checkstack(lua, count + LUA_MINSTACK, nullptr);
  lua_settop(lua, count);
  ArgumentReader reader(lua, name);
  std::vector<ScriptValue> arguments;
  arguments.reserve(function->parameters.size());
  for (int i = 0; i < count; ++i) {
    arguments.push_back(reader.ReadArgument(*function->parameters[i], i + 1));
  }
  ScriptCall call = {script.GetWorld(), script.Self(), outlets.commands, outlets.events};
  std::string failure;
  const ScriptValue result = RunBound(*function, call, arguments, failure);
  Charge(lua, call.instructions);
  if (!failure.empty()) Raise(lua, Cat("Native.", name, failure));
  if (function->result->kind == ScriptType::kNothing) return 0;
  PushResult(lua, *function->result, result);
  return 1;
}

/// `Native[name]`, which is made on first use.
int IndexNatives(lua_State* lua) {
  FunctionNamed(lua, 2);
  lua_pushvalue(lua, 2);
  lua_pushcclosure(lua, CallNative, 1);
  return KeepInIndexed(lua);
}

}  // namespace

void OpenNatives(lua_State* lua) { SetLazyGlobal(lua, "Native", IndexNatives); }

}  // namespace warren::lua
