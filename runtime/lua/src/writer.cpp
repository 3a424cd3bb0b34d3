#include "writer.h"

#include <utility>

#include "entities.h"
#include "machine.h"
#include "ordering.h"
#include "reader.h"
#include "views.h"
#include "warren/nesting.h"
#include "warren/value_patch.h"

namespace warren::lua {
namespace {

constexpr std::uint64_t kCostOfWrite = 10;

bool IsUnsigned64(const FieldInfo& field) {
  const bool is_unsigned = field.kind == FieldKind::kUInt32 || field.kind == FieldKind::kUInt64 ||
                           field.kind == FieldKind::kFixed64;
  return is_unsigned && field.layout.stride == sizeof(std::uint64_t);
}

/// What no field takes becomes a value of the wrong kind, so that `SetField` names the right one.
Scalar ScalarAt(lua_State* lua, int index, const FieldInfo& field) {
  if (field.kind == FieldKind::kEntity) {
    if (const EntityData* data = EntityAt(lua, index)) return data->entity;
    return lua_toboolean(lua, index) == 0 ? Scalar(Entity()) : Scalar(true);
  }
  switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
      return lua_toboolean(lua, index) != 0;
    case LUA_TSTRING:
      return std::string(TextAt(lua, index));
    case LUA_TNUMBER:
      if (lua_isinteger(lua, index) == 0) return lua_tonumber(lua, index);
      // Lua holds the upper half of that range as negative integers.
      if (IsUnsigned64(field)) return static_cast<std::uint64_t>(lua_tointeger(lua, index));
      return std::int64_t{lua_tointeger(lua, index)};
    default:
      return Entity();
  }
}

/// For edits that hold no value of the script's, and so cannot be refused.
void ApplyEdit(lua_State* lua, View owner, const ValuePatch& patch) {
  Charge(lua, kCostOfWrite + SizeOf(owner) / kBytesPerInstruction);
  if (const Status status = Apply(patch, owner); !status) {
    Raise(lua, status.Diagnostics().front().message);
  }
}

void Clear(lua_State* lua, View owner, const FieldInfo& field) {
  ValuePatch patch;
  patch.Clear(field);
  ApplyEdit(lua, owner, patch);
}

/// Raises for the table's first key that is not a field.
void CheckKeys(lua_State* lua, int table, const TypeInfo& type, const Place& place) {
  const lua_Integer count = PushOrderedKeys(lua, table);
  for (lua_Integer i = 1; i <= count; ++i) {
    lua_rawgeti(lua, -1, i);
    FieldNamed(lua, -1, type, place);
    lua_pop(lua, 1);
  }
}

std::size_t CountKeys(lua_State* lua, int table) {
  std::size_t count = 0;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) ++count;
  Charge(lua, count);
  return count;
}

Nesting NestingAt(const Place& place) {
  if (place.outer == nullptr) return {};
  const Nesting outer = NestingAt(*place.outer);
  if (!place.element) return outer.Into(*place.field);
  return IsMap(*place.field) ? outer.Into(ValueFieldOf(*place.field)) : outer;
}

/// Raises for a message that is too deep, as one in a table that holds itself comes to be.
void CheckNesting(lua_State* lua, const Place& place) {
  if (place.outer == nullptr || !place.field->recursive || !NestingAt(place).TooDeep()) return;
  const Place* first = &place;
  while (first->outer->outer != nullptr) first = first->outer;
  RaiseAt(lua, *first, Nesting::Fault());
}

/// Raises when another member of the field's oneof has been written from the same table.
void CheckOneof(lua_State* lua, int table, const TypeInfo& owner, const Place& place) {
  for (const FieldInfo& other : owner.fields) {
    if (&other == place.field) return;
    if (other.shape != FieldShape::kOneof || other.oneof != place.field->oneof) continue;
    PushText(lua, other.name);
    if (lua_rawget(lua, table) != LUA_TNIL) {
      RaiseAt(lua, place, "is in a oneof with '" + std::string(other.name) + "'; give only one");
    }
    lua_pop(lua, 1);
  }
}

}  // namespace

void Writer::Count(std::size_t bytes) {
  Charge(lua_, bytes / kBytesPerInstruction);
  // One table can hold another many times over, and so stand for far more than it takes in Lua.
  Machine::Of(lua_).CheckBytes(lua_, bytes_ += bytes, "one value");
}

int Writer::PushTable(const Place& place, int value) {
  luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
  lua_pushvalue(lua_, value);
  ReplaceViewByCopy(lua_, -1);
  if (!lua_istable(lua_, -1)) RaiseAt(lua_, place, "takes a table");
  return lua_gettop(lua_);
}

Value Writer::Build(ConstView start, const Place& place, int value) {
  Value built(start);
  const bool was_drafting = std::exchange(drafting_, true);
  Overlay(built, place, value);
  drafting_ = was_drafting;
  return built;
}

void Writer::WriteMessage(ConstView start, const Place& place, int value,
                          FunctionRef<View()> make_room) {
  if (!drafting_) {
    const Value built = Build(start, place, value);
    return Assign(make_room(), built);
  }
  const View message = make_room();
  Assign(message, start);
  Overlay(message, place, value);
}

void Writer::Overlay(View draft, const Place& place, int value) {
  CheckNesting(lua_, place);
  const int table = PushTable(place, value);
  Charge(lua_, kCostOfWrite + draft.type->layout.size / kBytesPerInstruction);
  std::size_t used = 0;
  ForEachField(draft, [&](ConstView owner, const FieldInfo& field) {
    PushText(lua_, field.name);
    if (lua_rawget(lua_, table) != LUA_TNIL) {
      ++used;
      const Place inner = place.Field(field);
      if (field.shape == FieldShape::kOneof) CheckOneof(lua_, table, *owner.type, inner);
      Write(MutableOwnerOf(draft, field), field, inner, table + 1);
    }
    lua_settop(lua_, table);
  });
  if (CountKeys(lua_, table) != used) CheckKeys(lua_, table, *draft.type, place);
  lua_settop(lua_, table - 1);
}

void Writer::WriteField(View owner, const Place& place, int value) {
  const FieldInfo& field = *place.field;
  const bool may_lack = field.shape == FieldShape::kOptional || field.shape == FieldShape::kOneof;
  if (may_lack && lua_isnil(lua_, value)) return Clear(lua_, owner, field);
  Write(owner, field, place, value);
}

void Writer::Write(View owner, const FieldInfo& field, const Place& place, int value) {
  if (IsContainer(field)) return WriteContainer(owner, place, value);
  if (field.kind != FieldKind::kMessage) return WriteScalar(owner, field.name, field, place, value);
  const void* defaults = ValueAddress(DefaultsOf(*owner.type), field);
  if (field.recursive) Count(field.message->layout.size);
  WriteMessage({*field.message, defaults}, place, value, [&] {
    if (field.shape != FieldShape::kSingle) MarkPresent(owner, field);
    return View(*field.message, MutableAddress(owner, field));
  });
}

void Writer::WriteScalar(View owner, std::string_view path, const FieldInfo& field,
                         const Place& place, int value) {
  const Scalar scalar = ScalarAt(lua_, value, field);
  const auto* text = std::get_if<std::string>(&scalar);
  Charge(lua_, kCostOfWrite);
  if (text != nullptr && field.layout.heap_text) Count(text->size());
  const Status status = SetField(owner, path, scalar);
  if (status) return;
  // The message starts with the path from `owner`, where the script expects the whole way.
  const std::string_view message = status.Diagnostics().front().message;
  RaiseAt(lua_, place, message.substr(owner.type->full_name.size() + path.size() + 2));
}

void Writer::WriteContainer(View owner, const Place& place, int value) {
  if (drafting_) return FillContainer(owner, place, value);
  const ConstView original = owner;
  Value draft(original);
  drafting_ = true;
  FillContainer(draft, place, value);
  drafting_ = false;
  Assign(owner, draft);
}

void Writer::FillContainer(View draft, const Place& place, int value) {
  const FieldInfo& field = *place.field;
  const int table = PushTable(place, value);
  if (CountValues(draft, field) != 0) Clear(lua_, draft, field);
  const bool map = IsMap(field);
  const auto count =
      map ? PushOrderedKeys(lua_, table) : static_cast<lua_Integer>(CountKeys(lua_, table));
  // A map copies each entry that it is given, so one that can hold a tree gets empty messages
  // first.
  const bool keys_first = map && field.recursive && count != 0;
  if (keys_first) {
    const UncountedTables uncounted(lua_);
    lua_newtable(lua_);
  }
  const int empty = lua_gettop(lua_);
  const int key = empty + 1;
  for (lua_Integer i = 1; i <= count; ++i) {
    if (map) {
      lua_rawgeti(lua_, table + 1, i);
    } else {
      lua_pushinteger(lua_, i);
    }
    lua_pushvalue(lua_, key);
    if (lua_rawget(lua_, table) == LUA_TNIL) {
      RaiseAt(lua_, place, "takes a list, whose keys are 1, 2, 3 and so on");
    }
    if (keys_first) {
      lua_pushvalue(lua_, empty);
      lua_replace(lua_, key + 1);
    }
    WriteElement(draft, place, key, key + 1);
    lua_settop(lua_, key - 1);
  }
  if (keys_first) FillMessagesOfMap(draft, place, table);
  lua_settop(lua_, table - 1);
}

void Writer::FillMessagesOfMap(View draft, const Place& place, int table) {
  const FieldInfo& field = *place.field;
  const FieldInfo& values = ValueFieldOf(field);
  const int key = lua_gettop(lua_) + 1;
  ForEachMutableValue(draft, field, [&](void* address) {
    const View entry(*field.message, address);
    PushField(lua_, entry, KeyFieldOf(field));
    lua_pushvalue(lua_, key);
    lua_rawget(lua_, table);
    Overlay({*values.message, MutableAddress(entry, values)},
            place.Element(SubscriptAt(lua_, key, place)), key + 1);
    lua_settop(lua_, key - 1);
  });
}

void Writer::WriteElement(View owner, const Place& place, int key, int value) {
  const Place element = place.Element(SubscriptAt(lua_, key, place));
  if (IsMap(*place.field)) return WriteMapEntry(owner, element, key, value);
  WriteListElement(owner, element, value);
}

void Writer::CheckRoom(ConstView owner, const Place& place) const {
  const FieldInfo& field = *place.field;
  if (field.max_count == 0 || CountValues(owner, field) < field.max_count) return;
  RaiseAt(lua_, *place.outer,
          "holds at most " + std::to_string(field.max_count) +
              " elements; remove some, or raise max_count");
}

void Writer::WriteListElement(View owner, const Place& place, int value) {
  const FieldInfo& field = *place.field;
  const std::size_t size = CountValues(owner, field);
  const std::uint64_t index = static_cast<std::uint64_t>(place.subscript.number) - 1;
  if (index > size) {
    RaiseAt(lua_, place, "does not exist: the list has " + std::to_string(size) + " elements");
  }
  if (lua_isnil(lua_, value)) {
    if (field.shape == FieldShape::kArray) RaiseAt(lua_, *place.outer, "has a fixed length");
    if (index + 1 < size) RaiseAt(lua_, place, "is not the last element; use table.remove");
    return SetCount(owner, field, index);
  }
  if (index == size) {
    CheckRoom(owner, place);
    if (field.layout.container != nullptr) Count(field.layout.stride);
  }
  if (field.kind != FieldKind::kMessage) {
    const std::string path = std::string(field.name) + '[' + std::to_string(index) + ']';
    return WriteScalar(owner, path, field, place, value);
  }
  WriteMessage(DefaultsOf(*field.message), place, value, [&] {
    if (index == size) SetCount(owner, field, size + 1);
    return View(*field.message, MutableElement(owner, field, index));
  });
}

void Writer::WriteMapEntry(View owner, const Place& place, int key, int value) {
  const FieldInfo& field = *place.field;
  if (lua_isnil(lua_, value)) {
    const void* old = FindElement(lua_, owner, field, place.subscript);
    if (old == nullptr) return;
    ValuePatch key_only;
    key_only.Set(KeyFieldOf(field), ScalarAt(lua_, key, KeyFieldOf(field)));
    ValuePatch entries;
    entries.Edit(field, key_only);
    ValuePatch removal;
    removal.Remove(entries);
    return ApplyEdit(lua_, owner, removal);
  }
  Value entry(*field.message);
  Write(entry, KeyFieldOf(field), place, key);
  Write(entry, ValueFieldOf(field), place, value);
  if (field.layout.container != nullptr) Count(field.layout.stride);
  // A map with a capacity is searched for the key.
  if (field.max_count != 0) Charge(lua_, CountValues(owner, field));
  if (SetEntry(owner, field, entry)) return;
  CheckRoom(owner, place);
  // An inline map may hold a key twice, and so have no room although it has few values.
  RaiseAt(lua_, *place.outer, "is full");
}

}  // namespace warren::lua
