#include "view_nodes.h"

#include <new>

#include "script.h"

namespace warren::lua {
namespace {

// The registry's keys.
constexpr char kViewMetatableKey = 0;
/// The nodes of the script's own components.
constexpr char kComponentsKey = 0;

/// A node's user values. The last is a weak table of the nodes directly inside it, or nil.
enum NodeValue : std::uint8_t { kOuterNode = 1, kSubscriptOfNode, kInnerNodes };

void PushNewNode(lua_State* lua, const ViewNode& node) {
  new (lua_newuserdatauv(lua, sizeof node, kInnerNodes)) ViewNode(node);
}

void PushWeakTable(lua_State* lua) {
  // When one is needed depends on the garbage collector, which `tostring` must not show.
  const UncountedTables uncounted(lua);
  lua_newtable(lua);
  MakeValuesWeak(lua);
}

/// Pushes what the outer node knows an inner one by.
void PushNodeKey(lua_State* lua, const Place& place, int key) {
  if (place.element) return lua_pushvalue(lua, key);
  PushAddress(lua, place.field);
}

Ticket TicketOf(lua_State* lua, ViewNode& node) {
  EarlierValues& earlier = Script::Of(lua).earlier;
  if (node.ticket.call != earlier.call) {
    node.ticket = {earlier.call, earlier.slots.size()};
    earlier.slots.emplace_back();
  }
  return node.ticket;
}

/// Gives the views of the node at the top, and of those inside it, their part of an earlier value.
void Freeze(lua_State* lua, ConstView earlier, bool gone) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  ViewNode& node = NodeAt(lua, -1);
  node.gone = gone || (node.place.element && !IsMap(*node.place.field));
  // A component is never swapped with another, so its views always show it as it is.
  if (node.place.outer != nullptr) {
    const std::size_t slot = TicketOf(lua, node).slot;
    Script::Of(lua).earlier.slots[slot] = earlier;
    if (!node.gone) node.ticket = {};
  }
  if (lua_getiuservalue(lua, -1, kInnerNodes) == LUA_TTABLE) {
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
      const ViewNode& inner = NodeAt(lua, -1);
      Freeze(lua, earlier.data != nullptr ? StepInto(lua, earlier, inner.place) : earlier,
             node.gone);
      if (!inner.gone) continue;
      lua_pushvalue(lua, -2);
      lua_pushnil(lua);
      lua_rawset(lua, -5);
    }
  }
  lua_pop(lua, 1);
}

}  // namespace

void EarlierValues::Forget() {
  constexpr std::size_t kFewSlots = 64;
  ++call;
  slots.clear();
  if (slots.capacity() > kFewSlots) slots.shrink_to_fit();
  if (!copies.empty()) copies = std::vector<Value>();
}

void OpenViewNodes(lua_State* lua) {
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kViewMetatableKey);
  PushWeakTable(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kComponentsKey);
}

const ViewData* ViewAt(lua_State* lua, int index) {
  return static_cast<const ViewData*>(UserdataAt(lua, index, &kViewMetatableKey));
}

void PushComponentNode(lua_State* lua, Entity entity, const TypeInfo& type, std::size_t instance) {
  const ViewNode node = {entity, instance, {.type = &type}};
  if (entity != Script::Of(lua).Self()) return PushNewNode(lua, node);
  const auto key = static_cast<lua_Integer>(type.id ^ instance);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kComponentsKey);
  if (lua_rawgeti(lua, -1, key) == LUA_TNIL) {
    lua_pop(lua, 1);
    PushNewNode(lua, node);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, key);
  }
  lua_remove(lua, -2);
}

bool PushSharedNode(lua_State* lua, int outer, const Place& place, int key) {
  if (lua_getiuservalue(lua, outer, kInnerNodes) == LUA_TTABLE) {
    PushNodeKey(lua, place, key);
    const bool found = lua_rawget(lua, -2) != LUA_TNIL;
    lua_remove(lua, -2);
    if (found) return true;
  }
  lua_pop(lua, 1);
  return false;
}

void PushInnerNode(lua_State* lua, int outer, const Place& place, int key, ConstView earlier) {
  const ViewNode& parent = NodeAt(lua, outer);
  const bool gone = parent.gone || earlier.data != nullptr;
  const bool shared = !gone && parent.entity == Script::Of(lua).Self();
  if (shared && PushSharedNode(lua, outer, place, key)) return;
  PushNewNode(lua, {parent.entity, parent.instance, place, gone});
  lua_pushvalue(lua, outer);
  lua_setiuservalue(lua, -2, kOuterNode);
  if (place.element) {
    lua_pushvalue(lua, key);
    lua_setiuservalue(lua, -2, kSubscriptOfNode);
  }
  if (gone) {
    const std::size_t slot = TicketOf(lua, NodeAt(lua, -1)).slot;
    Script::Of(lua).earlier.slots[slot] = earlier;
  }
  if (!shared) return;
  if (lua_getiuservalue(lua, outer, kInnerNodes) != LUA_TTABLE) {
    lua_pop(lua, 1);
    PushWeakTable(lua);
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, outer, kInnerNodes);
  }
  PushNodeKey(lua, place, key);
  lua_pushvalue(lua, -3);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
}

void MakeView(lua_State* lua) {
  ViewNode& node = NodeAt(lua, -1);
  const bool replaceable = node.place.outer != nullptr && node.entity == Script::Of(lua).Self();
  const ViewData view = {&node, replaceable ? TicketOf(lua, node) : Ticket()};
  new (lua_newuserdatauv(lua, sizeof view, 1)) ViewData(view);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kViewMetatableKey);
  lua_setmetatable(lua, -2);
  lua_insert(lua, -2);
  lua_setiuservalue(lua, -2, 1);
}

ConstView StepInto(lua_State* lua, ConstView outer, const Place& place) {
  const FieldInfo& field = *place.field;
  if (place.element) {
    const void* element = FindElement(lua, outer, field, place.subscript);
    if (element == nullptr) return {};
    return {*ValueFieldOf(field).message, ValueIn(field, element)};
  }
  const ConstView owner = OwnerOf(outer, field);
  if (IsContainer(field)) return owner;
  if (IsNilWhenAbsent(field) && !IsPresent(owner, field)) return {};
  return {*field.message, ValueAddress(owner, field)};
}

ConstView EarlierValueOf(lua_State* lua, const ViewData& view) {
  const EarlierValues& earlier = Script::Of(lua).earlier;
  if (earlier.copies.empty()) return {};
  const auto value = [&](Ticket ticket) {
    return ticket.call == earlier.call ? earlier.slots[ticket.slot] : ConstView();
  };
  const ConstView own = value(view.ticket);
  return own.data == nullptr && view.node->gone ? value(view.node->ticket) : own;
}

void NoteReplaced(lua_State* lua, int node, std::optional<Value> earlier) {
  std::vector<Value>& copies = Script::Of(lua).earlier.copies;
  lua_pushvalue(lua, node);
  Freeze(lua, earlier ? copies.emplace_back(std::move(*earlier)) : ConstView(), /*gone=*/false);
  if (NodeAt(lua, node).gone) {
    lua_getiuservalue(lua, node, kOuterNode);
    lua_getiuservalue(lua, -1, kInnerNodes);
    lua_pushnil(lua);
    lua_rawseti(lua, -2, NodeAt(lua, node).place.subscript.number);
    lua_pop(lua, 2);
  }
  lua_pop(lua, 1);
}

void NoteMoved(lua_State* lua, int node, lua_Integer first, std::span<const int> sources) {
  if (lua_getiuservalue(lua, node, kInnerNodes) != LUA_TTABLE) return lua_pop(lua, 1);
  const int nodes = lua_gettop(lua);
  const UncountedTables uncounted(lua);
  lua_newtable(lua);
  for (lua_Integer i = 0; i < std::ssize(sources); ++i) {
    if (lua_rawgeti(lua, nodes, sources[i]) != LUA_TNIL) {
      NodeAt(lua, -1).place.subscript.number = first + i;
    }
    lua_rawseti(lua, nodes + 1, first + i);
  }
  for (lua_Integer position = first; position < first + std::ssize(sources); ++position) {
    lua_rawgeti(lua, nodes + 1, position);
    lua_rawseti(lua, nodes, position);
  }
  lua_pop(lua, 2);
}

}  // namespace warren::lua
