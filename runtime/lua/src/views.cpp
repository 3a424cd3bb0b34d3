#include "views.h"

#include <new>

#include "ordering.h"
#include "places.h"
#include "reader.h"
#include "script.h"
#include "writer.h"

namespace warren::lua {
namespace {

constexpr char kMetatableKey = 0;
constexpr std::uint64_t kCostOfAccess = 10;

/// Its user values keep alive the outer view and the key that `place` points to.
struct ViewData {
  Entity entity;
  std::size_t instance = 0;
  Place place;

  bool IsContainer() const {
    return place.field != nullptr && !place.element && lua::IsContainer(*place.field);
  }
};

const ViewData* ViewAt(lua_State* lua, int index) {
  return static_cast<const ViewData*>(UserdataAt(lua, index, &kMetatableKey));
}

/// The first argument of a metamethod. Scripts cannot reach those to call them on anything else.
const ViewData& This(lua_State* lua) { return *static_cast<ViewData*>(lua_touserdata(lua, 1)); }

void PushData(lua_State* lua, const ViewData& data, int user_values) {
  new (lua_newuserdatauv(lua, sizeof data, user_values)) ViewData(data);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kMetatableKey);
  lua_setmetatable(lua, -2);
}

/// Pushes a view of a place inside the first argument, which the value at `key` selects.
void PushInner(lua_State* lua, const Place& place, int key) {
  PushData(lua, {This(lua).entity, This(lua).instance, place}, place.element ? 2 : 1);
  lua_pushvalue(lua, 1);
  lua_setiuservalue(lua, -2, 1);
  if (!place.element) return;
  lua_pushvalue(lua, key);
  lua_setiuservalue(lua, -2, 2);
}

/// The message at the place, or the one that holds the list or map there. With `written`, marks the
/// optional fields on the way present.
ConstView Follow(lua_State* lua, ConstView component, const Place& place, bool written) {
  if (place.outer == nullptr) return component;
  const FieldInfo& field = *place.field;
  const ConstView outer = Follow(lua, component, *place.outer, written);
  if (place.element) {
    const void* element = FindElement(lua, outer, field, place.subscript);
    if (element == nullptr) RaiseAt(lua, place, "is no longer there");
    return {*ValueFieldOf(field).message, ValueIn(field, element)};
  }
  const ConstView owner = OwnerOf(outer, field);
  if (IsContainer(field)) return owner;
  if (field.shape == FieldShape::kOneof && !IsPresent(owner, field)) {
    RaiseAt(lua, place, "is no longer the choice of its oneof");
  }
  if (written && field.shape == FieldShape::kOptional) {
    char* bytes = static_cast<char*>(Writable(owner).data);
    *reinterpret_cast<bool*>(bytes + field.layout.state_offset) = true;
  }
  return {*field.message, detail::ValueAddress(owner, field)};
}

ConstView Locate(lua_State* lua, const ViewData& view) {
  Charge(lua, kCostOfAccess);
  const World& world = Script::Of(lua).GetWorld();
  const TypeInfo& type = *view.place.type;
  const ConstView component = world.Get(view.entity, type, view.instance);
  if (component.data == nullptr || !world.IsEnabled(view.entity, type)) {
    RaiseAt(lua, {.type = &type}, "is no longer on its entity, or is disabled");
  }
  return Follow(lua, component, view.place, /*written=*/false);
}

/// Lets `write` change what the view stands for, and records the change if it returns.
void Change(lua_State* lua, const ViewData& view, detail::FunctionRef<void(Writer&, View)> write) {
  Script& script = Script::Of(lua);
  if (view.entity != script.Self()) {
    RaiseAt(lua, view.place, "belongs to another entity, so it is read-only; send that an event");
  }
  script.CheckMayChangeWorld(lua, "change a component");
  Writer writer(lua);
  write(writer, Writable(Locate(lua, view)));
  const View component = script.GetWorld().Modify(view.entity, *view.place.type, view.instance);
  Follow(lua, component, view.place, /*written=*/true);
  if (writer.Bytes() != 0) script.NoteGrowth(lua, writer.Bytes());
}

void PushMember(lua_State* lua, ConstView owner, const FieldInfo& field) {
  if (field.shape == FieldShape::kOneof && !IsPresent(owner, field)) {
    lua_pushnil(lua);
  } else if (field.kind == FieldKind::kMessage || IsContainer(field)) {
    PushInner(lua, This(lua).place.Field(field), 0);
  } else {
    PushField(lua, owner, field);
  }
}

void PushElement(lua_State* lua, const void* element, int key) {
  const Place& place = This(lua).place;
  const FieldInfo& values = ValueFieldOf(*place.field);
  if (values.kind == FieldKind::kMessage) {
    PushInner(lua, place.Element(SubscriptAt(lua, key, place)), key);
  } else {
    PushValue(lua, values, ValueIn(*place.field, element));
  }
}

int Index(lua_State* lua) {
  const ViewData& view = This(lua);
  const ConstView message = Locate(lua, view);
  if (!view.IsContainer()) {
    const FieldInfo& field = FieldNamed(lua, 2, *message.type, view.place);
    PushMember(lua, OwnerOf(message, field), field);
    return 1;
  }
  const Subscript subscript = SubscriptAt(lua, 2, view.place);
  const void* element = FindElement(lua, message, *view.place.field, subscript);
  if (element == nullptr) return 0;
  PushElement(lua, element, 2);
  return 1;
}

int Assign(lua_State* lua) {
  const ViewData& view = This(lua);
  Change(lua, view, [&](Writer& writer, View message) {
    if (view.IsContainer()) return writer.WriteElement(message, view.place, 2, 3);
    const FieldInfo& field = FieldNamed(lua, 2, *message.type, view.place);
    writer.WriteField(Writable(OwnerOf(message, field)), view.place.Field(field), 3);
  });
  return 0;
}

int Length(lua_State* lua) {
  const ViewData& view = This(lua);
  if (!view.IsContainer()) RaiseAt(lua, view.place, "is not a list or a map");
  const std::size_t count = detail::CountValues(Locate(lua, view), *view.place.field);
  lua_pushinteger(lua, static_cast<lua_Integer>(count));
  return 1;
}

/// Steps through the keys and values that are there now.
int Entries(lua_State* lua) {
  constexpr int kKeys = 2;
  constexpr int kValues = 3;
  constexpr int kKey = 4;
  const ViewData& view = This(lua);
  const ConstView message = Locate(lua, view);
  lua_settop(lua, 1);
  lua_newtable(lua);
  lua_newtable(lua);
  lua_Integer count = 0;
  const auto keep = [&] {
    Charge(lua, kCostOfAccess);
    lua_pushvalue(lua, kKey);
    lua_rawseti(lua, kKeys, ++count);
    lua_rawset(lua, kValues);
  };
  if (view.IsContainer()) {
    const FieldInfo& field = *view.place.field;
    detail::ForEachValue(message, field, [&](const void* element) {
      if (IsMap(field)) {
        PushField(lua, {*field.message, element}, KeyFieldOf(field));
      } else {
        lua_pushinteger(lua, count + 1);
      }
      PushElement(lua, element, kKey);
      keep();
    });
  } else {
    ForEachField(message, [&](ConstView owner, const FieldInfo& field) {
      if (!IsPresent(owner, field)) return;
      PushText(lua, field.name);
      PushMember(lua, owner, field);
      keep();
    });
  }
  MakeIterator(lua);
  return 1;
}

int Describe(lua_State* lua) {
  const Place& place = This(lua).place;
  PushText(lua, place.field != nullptr ? place.field->name : place.type->name);
  return 1;
}

int Copy(lua_State* lua) {
  if (!IsView(lua, 1)) luaL_typeerror(lua, 1, "a component or a part of one");
  lua_settop(lua, 1);
  ReplaceViewByCopy(lua, 1);
  return 1;
}

int Has(lua_State* lua) {
  lua_settop(lua, 2);
  if (const TypeInfo* type = TypeOfTable(lua, 1)) {
    const FieldInfo& field = FieldNamed(lua, 2, *type, {.type = type});
    const bool always = field.shape == FieldShape::kSingle;
    lua_pushboolean(lua, always || lua_rawget(lua, 1) != LUA_TNIL ? 1 : 0);
    return 1;
  }
  const ViewData* view = ViewAt(lua, 1);
  if (view == nullptr || view->IsContainer()) return luaL_typeerror(lua, 1, "a message");
  const ConstView message = Locate(lua, *view);
  const FieldInfo& field = FieldNamed(lua, 2, *message.type, view->place);
  lua_pushboolean(lua, IsPresent(OwnerOf(message, field), field) ? 1 : 0);
  return 1;
}

}  // namespace

void OpenViews(lua_State* lua) {
  static constexpr luaL_Reg kFunctions[] = {{"__index", Index},       {"__newindex", Assign},
                                            {"__len", Length},        {"__pairs", Entries},
                                            {"__tostring", Describe}, {}};
  PushSealedMetatable(lua, "view", kFunctions);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kMetatableKey);
  lua_register(lua, "Copy", Copy);
  lua_register(lua, "Has", Has);
}

void PushView(lua_State* lua, Entity entity, const TypeInfo& component, std::size_t instance) {
  PushData(lua, {entity, instance, {.type = &component}}, 0);
}

bool IsView(lua_State* lua, int index) { return ViewAt(lua, index) != nullptr; }

void ReplaceViewByCopy(lua_State* lua, int index) {
  const ViewData* view = ViewAt(lua, index);
  if (view == nullptr) return;
  index = lua_absindex(lua, index);
  const ConstView message = Locate(lua, *view);
  if (view->IsContainer()) {
    PushField(lua, message, *view->place.field);
  } else {
    PushMessage(lua, message);
  }
  lua_replace(lua, index);
}

void AssignComponent(lua_State* lua, Entity entity, const TypeInfo& component, int value) {
  const ViewData view = {entity, 0, {.type = &component}};
  Change(lua, view, [&](Writer& writer, View message) {
    detail::Assign(message, writer.Build(DefaultsOf(component), view.place, value));
  });
}

}  // namespace warren::lua
