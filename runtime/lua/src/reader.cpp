#include "reader.h"

#include <algorithm>

#include "entities.h"
#include "places.h"
#include "script.h"
#include "warren/schema.h"

namespace warren::lua {
namespace {

/// Where a message table's metatable holds its type.
constexpr char kTypeKey = 0;

void PushEnum(lua_State* lua, const EnumInfo& type, std::int64_t number) {
  for (const EnumValueInfo& value : type.values) {
    if (!type.flags && value.number == number) return PushText(lua, value.name);
  }
  lua_pushinteger(lua, number);
}

/// `Enums[name]`, which is made on first use.
int IndexEnums(lua_State* lua) {
  const std::string_view name = TextAt(lua, 2);
  const EnumInfo* found = nullptr;
  int matches = 0;
  for (const EnumInfo* type : Script::Of(lua).GetWorld().GetSchema().Enums()) {
    if (type->name != name && type->full_name != name) continue;
    found = type;
    matches = type->full_name == name ? 1 : matches + 1;
    if (type->full_name == name) break;
  }
  if (matches == 0) Raise(lua, "there is no enum '" + std::string(name) + "'");
  if (matches > 1) {
    Raise(lua, "several enums are called " + std::string(name) + "; give its package");
  }
  PushEnumTable(lua, found->full_name);
  return KeepInIndexed(lua);
}

/// For a name that the table lacks.
int IndexMessage(lua_State* lua) {
  const TypeInfo& type = *TypeOfTable(lua, 1);
  const FieldInfo& field = FieldNamed(lua, 2, type, {.type = &type});
  if (field.shape != FieldShape::kOptional || IsNilWhenAbsent(field)) return 0;
  PushField(lua, OwnerOf(DefaultsOf(type), field), field);
  if (field.kind == FieldKind::kMessage) {
    // The script may be about to write into it.
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, 1);
  }
  return 1;
}

int AssignInMessage(lua_State* lua) {
  const TypeInfo& type = *TypeOfTable(lua, 1);
  FieldNamed(lua, 2, type, {.type = &type});
  lua_rawset(lua, 1);
  return 0;
}

void PushMetatableOf(lua_State* lua, const TypeInfo& type) {
  static constexpr luaL_Reg kFunctions[] = {
      {"__index", IndexMessage}, {"__newindex", AssignInMessage}, {}};
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &type) != LUA_TNIL) return;
  lua_pop(lua, 1);
  const UncountedTables uncounted(lua);
  PushSealedMetatable(lua, std::string(type.full_name).c_str(), kFunctions);
  PushAddress(lua, &type);
  lua_rawsetp(lua, -2, &kTypeKey);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &type);
}

}  // namespace

void OpenEnums(lua_State* lua) { SetLazyGlobal(lua, "Enums", IndexEnums); }

void PushEnumTable(lua_State* lua, std::string_view full_name) {
  const auto enums = Script::Of(lua).GetWorld().GetSchema().Enums();
  const auto found = std::ranges::find(enums, full_name, &EnumInfo::full_name);
  if (found == enums.end()) return lua_pushnil(lua);
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, *found) != LUA_TNIL) return;
  lua_pop(lua, 1);
  // It has one serial whenever it is first used, which also tells it from other tables.
  const UncountedTables uncounted(lua);
  lua_newtable(lua);
  Machine::Of(lua).SetSerialOfTable(lua, -1, enums.begin() - found - 1);
  for (const EnumValueInfo& value : (*found)->values) {
    PushText(lua, value.name);
    PushEnum(lua, **found, value.number);
    lua_rawset(lua, -3);
  }
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, *found);
}

std::string_view EnumOfTable(lua_State* lua, int index) {
  const lua_Integer serial = Machine::Of(lua).SerialOfTable(lua, index);
  if (serial >= 0) return {};
  return Script::Of(lua).GetWorld().GetSchema().Enums()[-serial - 1]->full_name;
}

void PushScalar(lua_State* lua, const Scalar& scalar) {
  if (const auto* real = std::get_if<double>(&scalar)) {
    lua_pushnumber(lua, *real);
  } else if (const auto* integer = std::get_if<std::int64_t>(&scalar)) {
    lua_pushinteger(lua, *integer);
  } else if (const auto* natural = std::get_if<std::uint64_t>(&scalar)) {
    lua_pushinteger(lua, static_cast<lua_Integer>(*natural));
  } else if (const auto* flag = std::get_if<bool>(&scalar)) {
    lua_pushboolean(lua, *flag ? 1 : 0);
  } else if (const auto* text = std::get_if<std::string>(&scalar)) {
    PushText(lua, *text);
  } else {
    PushEntity(lua, std::get<Entity>(scalar));
  }
}

void KeepPlaceOfNil(lua_State* lua) {
  if (!lua_isnil(lua, -1)) return;
  lua_pop(lua, 1);
  lua_pushboolean(lua, 0);
}

void PushValue(lua_State* lua, const FieldInfo& field, const void* value) {
  if (field.kind == FieldKind::kMessage) return PushMessage(lua, {*field.message, value});
  const Scalar scalar = ReadScalar(field, value);
  if (field.kind == FieldKind::kEnum) {
    return PushEnum(lua, *field.enumeration, std::get<std::int64_t>(scalar));
  }
  PushScalar(lua, scalar);
  if (field.kind == FieldKind::kEntity) KeepPlaceOfNil(lua);
}

void PushField(lua_State* lua, ConstView owner, const FieldInfo& field) {
  if (!IsContainer(field)) {
    const void* value = ValueAddress(owner, field);
    if (field.kind != FieldKind::kEntity || field.shape == FieldShape::kOneof) {
      return PushValue(lua, field, value);
    }
    PushEntity(lua, std::get<Entity>(ReadScalar(field, value)));
    return;
  }
  lua_newtable(lua);
  lua_Integer count = 0;
  ForEachValue(owner, field, [&](const void* element) {
    Charge(lua, 2);
    if (IsMap(field)) {
      PushField(lua, {*field.message, element}, KeyFieldOf(field));
    } else {
      lua_pushinteger(lua, ++count);
    }
    PushValue(lua, ValueFieldOf(field), ValueIn(field, element));
    lua_rawset(lua, -3);
  });
}

void PushMessage(lua_State* lua, ConstView message) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  lua_createtable(lua, 0, static_cast<int>(message.type->fields.size()));
  ForEachField(message, [&](ConstView owner, const FieldInfo& field) {
    if (!IsPresent(owner, field)) return;
    PushText(lua, field.name);
    PushField(lua, owner, field);
    lua_rawset(lua, -3);
  });
  MakeMessageTable(lua, *message.type);
}

void MakeMessageTable(lua_State* lua, const TypeInfo& type) {
  PushMetatableOf(lua, type);
  lua_setmetatable(lua, -2);
}

const TypeInfo* TypeOfTable(lua_State* lua, int index) {
  if (!lua_istable(lua, index) || lua_getmetatable(lua, index) == 0) return nullptr;
  lua_rawgetp(lua, -1, &kTypeKey);
  const auto* type = AddressAt<TypeInfo>(lua, -1);
  lua_pop(lua, 2);
  return type;
}

}  // namespace warren::lua
