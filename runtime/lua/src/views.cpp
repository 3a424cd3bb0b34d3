#include "views.h"

#include <utility>

#include <optional>
#include <vector>

#include "ordering.h"
#include "places.h"
#include "reader.h"
#include "script.h"
#include "view_nodes.h"
#include "warren/introspection.h"
#include "writer.h"

namespace warren::lua {
namespace {

constexpr std::uint64_t kCostOfAccess = 10;

/// The first argument of a metamethod. Scripts cannot reach those to call them on anything else.
const ViewData& This(lua_State* lua) { return *static_cast<ViewData*>(lua_touserdata(lua, 1)); }

/// Pushes the node of the view at `index`, and returns its index.
int PushNodeOf(lua_State* lua, int index) {
  lua_getiuservalue(lua, index, 1);
  return lua_gettop(lua);
}

/// Pushes a view of a place inside the first argument, which shows `outer`. The value at `key`
/// selects it.
void PushInner(lua_State* lua, ConstView outer, const Place& place, int key) {
  const bool earlier = EarlierValueOf(lua, This(lua)).data != nullptr;
  const int node = PushNodeOf(lua, 1);
  PushInnerNode(lua, node, place, key, earlier ? StepInto(lua, outer, place) : ConstView());
  MakeView(lua);
  lua_remove(lua, node);
}

/// The message at the place, or the one that holds the list or map there.
ConstView Follow(lua_State* lua, ConstView component, const Place& place) {
  if (place.outer == nullptr) return component;
  const ConstView outer = Follow(lua, component, *place.outer);
  const ConstView inner = StepInto(lua, outer, place);
  if (inner.data == nullptr) {
    RaiseAt(lua, place,
            place.field->shape != FieldShape::kOneof ? "is no longer there"
                                                     : "is no longer the choice of its oneof");
  }
  return inner;
}

ConstView Locate(lua_State* lua, const ViewData& view) {
  Charge(lua, kCostOfAccess);
  if (const ConstView earlier = EarlierValueOf(lua, view); earlier.data != nullptr) return earlier;
  const ViewNode& node = *view.node;
  if (node.gone) {
    RaiseAt(lua, node.place, "is no longer there; to keep a message that leaves a list, Copy it");
  }
  const World& world = Script::Of(lua).GetWorld();
  const TypeInfo& type = *node.place.type;
  const ConstView component = world.Get(node.entity, type, node.instance);
  if (component.data == nullptr || !world.IsEnabled(node.entity, type)) {
    RaiseAt(lua, {.type = &type}, "is no longer on its entity, or is disabled");
  }
  return Follow(lua, component, node.place);
}

/// `Follow` for a place that is known to be there. C++ may have chosen a member of a oneof and left
/// its `Box` empty, and the defaults that it then reads as must not be written to. With `written`,
/// marks the optional fields on the way present.
View FollowToWrite(lua_State* lua, View component, const Place& place, bool written) {
  if (place.outer == nullptr) return component;
  const View outer = FollowToWrite(lua, component, *place.outer, written);
  const FieldInfo& field = *place.field;
  if (place.element) {
    const View element = {*field.message, FindMutableElement(lua, outer, field, place.subscript)};
    if (!IsMap(field)) return element;
    return {*ValueFieldOf(field).message, MutableAddress(element, ValueFieldOf(field))};
  }
  const View owner = MutableOwnerOf(outer, field);
  if (IsContainer(field)) return owner;
  if (written && field.shape == FieldShape::kOptional) MarkPresent(owner, field);
  return {*field.message, MutableAddress(owner, field)};
}

/// Tells the world that the node's component has changed.
void NoteChange(lua_State* lua, const ViewNode& node) {
  Script::Of(lua).GetWorld().Modify(node.entity, *node.place.type, node.instance);
}

/// Lets `write` change what the view stands for. A refused write is no change, so it is for `write`
/// to call `NoteChange`, as soon as it has stored anything.
void Change(lua_State* lua, const ViewData& view, FunctionRef<void(Writer&, View)> write) {
  Script& script = Script::Of(lua);
  const ViewNode& node = *view.node;
  if (node.entity != script.Self()) {
    RaiseAt(lua, node.place, "belongs to another entity, so it is read-only; send that an event");
  }
  script.CheckMayChangeWorld(lua, "change a component");
  if (EarlierValueOf(lua, view).data != nullptr) {
    RaiseAt(lua, node.place,
            "was replaced after this view of it was taken, so the view is read-only; take another");
  }
  Writer writer(lua);
  Locate(lua, view);
  const View component =
      ModifyUnrecorded(script.GetWorld(), node.entity, *node.place.type, node.instance);
  write(writer, FollowToWrite(lua, component, node.place, /*written=*/false));
  FollowToWrite(lua, component, node.place, /*written=*/true);
  if (writer.Bytes() != 0) script.NoteGrowth(lua, writer.Bytes());
}

/// Lets `write` replace `old`, which the node at the top stands for, by the value at `value`. The
/// node's views then show the old one, so that `a[1], a[2] = a[2], a[1]` swaps.
void ReplaceUnderViews(lua_State* lua, ConstView old, int value, FunctionRef<void()> write) {
  const int node = lua_gettop(lua);
  const ViewData* source = ViewAt(lua, value);
  const bool same = source != nullptr && source->node == &NodeAt(lua, node) &&
                    EarlierValueOf(lua, *source).data == nullptr;
  if (same) return write();
  std::optional<Value> copy;
  if (old.data != nullptr) {
    Charge(lua, kCostOfAccess + SizeOf(old) / kBytesPerInstruction);
    copy.emplace(old);
  }
  write();
  NoteReplaced(lua, node, std::move(copy));
}

void PushMember(lua_State* lua, ConstView message, const FieldInfo& field) {
  const ConstView owner = OwnerOf(message, field);
  if (IsNilWhenAbsent(field) && !IsPresent(owner, field)) {
    lua_pushnil(lua);
  } else if (field.kind == FieldKind::kMessage || IsContainer(field)) {
    PushInner(lua, message, This(lua).node->place.Field(field), 0);
  } else {
    PushField(lua, owner, field);
  }
}

void PushElement(lua_State* lua, ConstView owner, const void* element, int key) {
  const Place& place = This(lua).node->place;
  const FieldInfo& values = ValueFieldOf(*place.field);
  if (values.kind == FieldKind::kMessage) {
    PushInner(lua, owner, place.Element(SubscriptAt(lua, key, place)), key);
  } else {
    PushValue(lua, values, ValueIn(*place.field, element));
  }
}

int Index(lua_State* lua) {
  const ViewNode& node = *This(lua).node;
  const ConstView message = Locate(lua, This(lua));
  if (!node.IsContainer()) {
    PushMember(lua, message, FieldNamed(lua, 2, *message.type, node.place));
    return 1;
  }
  const Subscript subscript = SubscriptAt(lua, 2, node.place);
  const void* element = FindElement(lua, message, *node.place.field, subscript);
  if (element == nullptr) return 0;
  PushElement(lua, message, element, 2);
  return 1;
}

/// The field whose value a write to `field` replaces: for a member of a oneof, the present choice.
const FieldInfo& FieldReplacedBy(ConstView owner, const FieldInfo& field, bool cleared) {
  if (field.shape != FieldShape::kOneof || cleared) return field;
  for (const FieldInfo& other : owner.type->fields) {
    const bool sibling = other.shape == FieldShape::kOneof && other.oneof == field.oneof;
    if (sibling && IsPresent(owner, other)) return other;
  }
  return field;
}

int AssignInView(lua_State* lua) {
  constexpr int kKey = 2;
  constexpr int kValue = 3;
  const ViewNode& node = *This(lua).node;
  Change(lua, This(lua), [&](Writer& writer, View message) {
    const auto replace = [&](const Place& place, bool viewable, FunctionRef<void()> store) {
      const auto write = [&] {
        store();
        NoteChange(lua, node);
      };
      if (!viewable || !PushSharedNode(lua, PushNodeOf(lua, 1), place, kKey)) return write();
      ReplaceUnderViews(lua, StepInto(lua, message, place), kValue, write);
    };
    if (node.IsContainer()) {
      return replace(node.place.Element(SubscriptAt(lua, kKey, node.place)),
                     ValueFieldOf(*node.place.field).kind == FieldKind::kMessage,
                     [&] { writer.WriteElement(message, node.place, kKey, kValue); });
    }
    const FieldInfo& field = FieldNamed(lua, kKey, *message.type, node.place);
    const View owner = MutableOwnerOf(message, field);
    const FieldInfo& old = FieldReplacedBy(owner, field, lua_isnil(lua, kValue));
    replace(node.place.Field(old), old.kind == FieldKind::kMessage || IsContainer(old),
            [&] { writer.WriteField(owner, node.place.Field(field), kValue); });
  });
  return 0;
}

bool IsSamePlace(const Place* a, const Place* b) {
  for (; a != nullptr && b != nullptr; a = a->outer, b = b->outer) {
    if (a->type != b->type || a->field != b->field || a->subscript != b->subscript) return false;
  }
  return a == b;
}

int AreEqual(lua_State* lua) {
  const ViewData* a = ViewAt(lua, 1);
  const ViewData* b = ViewAt(lua, 2);
  const bool equal = a != nullptr && b != nullptr && a->node->entity == b->node->entity &&
                     a->node->instance == b->node->instance && a->node->gone == b->node->gone &&
                     IsSamePlace(&a->node->place, &b->node->place) &&
                     EarlierValueOf(lua, *a).data == EarlierValueOf(lua, *b).data;
  lua_pushboolean(lua, equal ? 1 : 0);
  return 1;
}

int Length(lua_State* lua) {
  const ViewData& view = This(lua);
  if (!view.node->IsContainer()) RaiseAt(lua, view.node->place, "is not a list or a map");
  const std::size_t count = CountValues(Locate(lua, view), *view.node->place.field);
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
  if (view.node->IsContainer()) {
    const FieldInfo& field = *view.node->place.field;
    ForEachValue(message, field, [&](const void* element) {
      if (IsMap(field)) {
        PushField(lua, {*field.message, element}, KeyFieldOf(field));
      } else {
        lua_pushinteger(lua, count + 1);
      }
      PushElement(lua, message, element, kKey);
      keep();
    });
  } else {
    ForEachField(message, [&](ConstView owner, const FieldInfo& field) {
      if (!IsPresent(owner, field)) return;
      PushText(lua, field.name);
      PushMember(lua, message, field);
      keep();
    });
  }
  MakeIterator(lua);
  return 1;
}

int Describe(lua_State* lua) {
  const Place& place = This(lua).node->place;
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
  if (view == nullptr || view->node->IsContainer()) return luaL_typeerror(lua, 1, "a message");
  const ConstView message = Locate(lua, *view);
  const FieldInfo& field = FieldNamed(lua, 2, *message.type, view->node->place);
  lua_pushboolean(lua, IsPresent(OwnerOf(message, field), field) ? 1 : 0);
  return 1;
}

}  // namespace

void OpenViews(lua_State* lua) {
  static constexpr luaL_Reg kFunctions[] = {{"__index", Index},
                                            {"__newindex", AssignInView},
                                            {"__len", Length},
                                            {"__pairs", Entries},
                                            {"__tostring", Describe},
                                            {"__eq", AreEqual},
                                            {}};
  PushSealedMetatable(lua, "view", kFunctions);
  OpenViewNodes(lua);
  lua_register(lua, "Copy", Copy);
  lua_register(lua, "Has", Has);
}

void PushView(lua_State* lua, Entity entity, const TypeInfo& component, std::size_t instance) {
  PushComponentNode(lua, entity, component, instance);
  MakeView(lua);
}

bool IsView(lua_State* lua, int index) { return ViewAt(lua, index) != nullptr; }

void ReplaceViewByCopy(lua_State* lua, int index) {
  const ViewData* view = ViewAt(lua, index);
  if (view == nullptr) return;
  index = lua_absindex(lua, index);
  const ConstView message = Locate(lua, *view);
  if (view->node->IsContainer()) {
    PushField(lua, message, *view->node->place.field);
  } else {
    PushMessage(lua, message);
  }
  lua_replace(lua, index);
}

void AssignComponent(lua_State* lua, Entity entity, const TypeInfo& component, int value) {
  PushComponentNode(lua, entity, component, 0);
  const ViewNode& node = NodeAt(lua, -1);
  Change(lua, {&node, {}}, [&](Writer& writer, View message) {
    ReplaceUnderViews(lua, message, value, [&] {
      Assign(message, writer.Build(DefaultsOf(component), node.place, value));
      NoteChange(lua, node);
    });
  });
}

const FieldInfo* ListOfMessagesAt(lua_State* lua, int index) {
  const ViewData* view = ViewAt(lua, index);
  if (view == nullptr || !view->node->IsContainer()) return nullptr;
  const FieldInfo* field = view->node->place.field;
  return field->kind == FieldKind::kMessage && !IsMap(*field) ? field : nullptr;
}

void MoveMessages(lua_State* lua, int list, lua_Integer first, std::span<const int> sources) {
  const ViewData& view = *ViewAt(lua, list);
  const FieldInfo& field = *view.node->place.field;
  Change(lua, view, [&](Writer& /*writer*/, View owner) {
    const auto element = [&](lua_Integer position) {
      return View(*field.message, FindMutableElement(lua, owner, field, {position}));
    };
    std::vector<Value> moving;
    moving.reserve(sources.size());
    for (const int source : sources) {
      const ConstView message = element(source);
      if (message.data == nullptr)
        RaiseAt(lua, view.node->place, "got shorter while it was sorted");
      Charge(lua, kCostOfAccess + SizeOf(message) / kBytesPerInstruction);
      moving.emplace_back(message);
    }
    NoteMoved(lua, PushNodeOf(lua, list), first, sources);
    lua_pop(lua, 1);
    NoteChange(lua, *view.node);
    lua_Integer position = first;
    for (const Value& message : moving) Assign(element(position++), message);
  });
}

}  // namespace warren::lua
