#include "places.h"

#include <algorithm>
#include <vector>

#include "machine.h"
#include "warren/text.h"

namespace warren::lua {
namespace {

std::string Spell(const Place& place) {
  constexpr std::size_t kLongestKey = 100;
  if (place.outer == nullptr) return std::string(place.type->name);
  const std::string outer = Spell(*place.outer);
  if (!place.element) return outer + '.' + std::string(place.field->name);
  switch (KindOfSubscript(*place.field)) {
    case FieldKind::kString:
      return outer + "[\"" + std::string(place.subscript.text.substr(0, kLongestKey)) + "\"]";
    case FieldKind::kBool:
      return outer + (place.subscript.number != 0 ? "[true]" : "[false]");
    default:
      return outer + '[' + std::to_string(place.subscript.number) + ']';
  }
}

bool HasKey(const FieldInfo& map, const void* entry, Subscript subscript) {
  const FieldInfo& key_field = KeyFieldOf(map);
  const Scalar key = ReadScalar(key_field, ValueAddress({*map.message, entry}, key_field));
  if (const auto* text = std::get_if<std::string>(&key)) return *text == subscript.text;
  if (const auto* flag = std::get_if<bool>(&key)) return *flag == (subscript.number != 0);
  if (const auto* number = std::get_if<std::int64_t>(&key)) return *number == subscript.number;
  return std::get<std::uint64_t>(key) == static_cast<std::uint64_t>(subscript.number);
}

bool IsWithin(Subscript index, std::size_t count) {
  return index.number >= 1 && static_cast<std::uint64_t>(index.number) <= count;
}

}  // namespace

void RaiseAt(lua_State* lua, const Place& place, std::string_view problem) {
  Raise(lua, Spell(place) + ' ' + std::string(problem));
}

ConstView BaseOf(ConstView event) {
  if (event.type->base == nullptr) return {};
  return {*event.type->base, ValueAddress(event, event.type->fields.front())};
}

void ForEachField(ConstView message, FunctionRef<void(ConstView, const FieldInfo&)> visit) {
  for (const FieldInfo& field : message.type->fields) {
    if (field.number == kBaseFieldNumber) {
      ForEachField(BaseOf(message), visit);
    } else {
      visit(message, field);
    }
  }
}

const FieldInfo& FieldNamed(lua_State* lua, int index, const TypeInfo& type, const Place& place) {
  if (lua_type(lua, index) != LUA_TSTRING) {
    RaiseAt(lua, place, "is a message, whose keys are the names of its fields");
  }
  const std::string_view name = TextAt(lua, index);
  for (const TypeInfo* owner = &type; owner != nullptr && !name.empty(); owner = owner->base) {
    for (const FieldInfo& field : owner->fields) {
      if (field.name == name) return field;
    }
  }
  std::vector<std::string_view> names;
  std::string hint;
  ForEachField(DefaultsOf(type), [&](ConstView /*owner*/, const FieldInfo& field) {
    names.push_back(field.name);
    for (const std::string_view old : field.renamed_from) {
      if (old == name) hint = Cat("; it was renamed to '", field.name, "'");
    }
  });
  constexpr std::size_t kLongestName = 200;
  const std::string shown(name.substr(0, kLongestName));
  if (hint.empty()) hint = DidYouMean(shown, names);
  RaiseAt(lua, place, "has no field '" + shown + "'" + hint);
}

ConstView OwnerOf(ConstView message, const FieldInfo& field) {
  while (message.type->base != nullptr && FindField(*message.type, field.number) != &field) {
    message = BaseOf(message);
  }
  return message;
}

View MutableOwnerOf(View message, const FieldInfo& field) {
  while (message.type->base != nullptr && FindField(*message.type, field.number) != &field) {
    message = {*message.type->base, MutableAddress(message, message.type->fields.front())};
  }
  return message;
}

bool IsPresent(ConstView owner, const FieldInfo& field) {
  const bool may_lack = field.shape == FieldShape::kOptional || field.shape == FieldShape::kOneof;
  return !may_lack || CountValues(owner, field) != 0;
}

Subscript SubscriptAt(lua_State* lua, int index, const Place& place) {
  const FieldKind kind = KindOfSubscript(*place.field);
  const int type = lua_type(lua, index);
  if (kind == FieldKind::kString) {
    if (type != LUA_TSTRING) RaiseAt(lua, place, "is indexed by strings");
    return {.text = TextAt(lua, index)};
  }
  if (kind == FieldKind::kBool) {
    if (type != LUA_TBOOLEAN) RaiseAt(lua, place, "is indexed by true and false");
    return {lua_toboolean(lua, index)};
  }
  int exact = 0;
  const lua_Integer number = lua_tointegerx(lua, index, &exact);
  if (type != LUA_TNUMBER || exact == 0) RaiseAt(lua, place, "is indexed by integers");
  return {number};
}

const void* FindElement(lua_State* lua, ConstView owner, const FieldInfo& field, Subscript key) {
  const std::size_t count = CountValues(owner, field);
  if (!IsMap(field))
    return IsWithin(key, count) ? ElementAddress(owner, field, key.number - 1) : nullptr;
  Charge(lua, count);
  const void* found = nullptr;
  ForEachValue(owner, field, [&](const void* entry) {
    if (found == nullptr && HasKey(field, entry, key)) found = entry;
  });
  return found;
}

void* FindMutableElement(lua_State* lua, View owner, const FieldInfo& field, Subscript key) {
  const std::size_t count = CountValues(owner, field);
  if (!IsMap(field))
    return IsWithin(key, count) ? MutableElement(owner, field, key.number - 1) : nullptr;
  Charge(lua, count);
  void* found = nullptr;
  ForEachMutableValue(owner, field, [&](void* entry) {
    if (found == nullptr && HasKey(field, entry, key)) found = entry;
  });
  return found;
}

const void* ValueIn(const FieldInfo& field, const void* element) {
  if (!IsMap(field)) return element;
  return ValueAddress({*field.message, element}, ValueFieldOf(field));
}

std::size_t SizeOf(ConstView message) {
  std::size_t size = message.type->layout.size;
  if (message.type->layout.lifetime == nullptr) return size;
  for (const FieldInfo& field : message.type->fields) {
    if (field.layout.container != nullptr) {
      size += CountValues(message, field) *
              (field.recursive ? field.message->layout.size : field.layout.stride);
    }
    if (field.kind != FieldKind::kMessage && !field.layout.heap_text) continue;
    ForEachValue(message, field, [&](const void* value) {
      size += field.layout.heap_text ? static_cast<const std::string*>(value)->size()
                                     : SizeOf({*field.message, value}) - field.message->layout.size;
    });
  }
  return size;
}

}  // namespace warren::lua
