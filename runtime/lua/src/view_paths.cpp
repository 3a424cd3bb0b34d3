#include "view_paths.h"

#include <algorithm>

#include "machine.h"
#include "view_nodes.h"

namespace warren::lua {
namespace {

const TypeInfo* MessageTypeAt(const Place& place) {
  return place.field != nullptr ? ValueFieldOf(*place.field).message : place.type;
}

std::int64_t NumberOfField(const Place& place) {
  std::int64_t bases = 0;
  for (const TypeInfo* type = MessageTypeAt(*place.outer);
       !place.element && FindField(*type, place.field->number) != place.field; type = type->base) {
    ++bases;
  }
  return bases << 32 | place.field->number;
}

/// Replaces the node at the top by the next, if the step leads to one.
bool TakeStep(lua_State* lua, const ViewPath::Step& step) {
  const int outer = lua_gettop(lua);
  const ViewNode& node = NodeAt(lua, outer);
  const Place& place = node.place;
  if (node.IsContainer() != step.subscript.has_value()) return false;
  if (step.subscript) {
    if (ValueFieldOf(*place.field).kind != FieldKind::kMessage) return false;
    const FieldKind kind = KindOfSubscript(*place.field);
    if (kind == FieldKind::kString) {
      PushText(lua, step.subscript->text);
    } else if (kind == FieldKind::kBool) {
      lua_pushboolean(lua, step.subscript->number != 0 ? 1 : 0);
    } else {
      lua_pushinteger(lua, step.subscript->number);
    }
    PushInnerNode(lua, outer, place.Element(SubscriptAt(lua, outer + 1, place)), outer + 1);
  } else {
    const TypeInfo* type = MessageTypeAt(place);
    for (std::int64_t i = step.field >> 32; i > 0 && type != nullptr; --i) type = type->base;
    if (type == nullptr) return false;
    const FieldInfo* field = FindField(*type, static_cast<std::uint32_t>(step.field));
    if (field == nullptr || (field->kind != FieldKind::kMessage && !IsContainer(*field))) {
      return false;
    }
    PushInnerNode(lua, outer, place.Field(*field), 0);
  }
  lua_replace(lua, outer);
  lua_settop(lua, outer);
  return true;
}

}  // namespace

ViewPath PathOfView(lua_State* lua, int index) {
  const ViewNode& node = *ViewAt(lua, index)->node;
  ViewPath path = {node.entity, node.place.type, node.instance, node.gone};
  for (const Place* place = &node.place; place->outer != nullptr; place = place->outer) {
    path.steps.push_back({NumberOfField(*place)});
    if (place->element) path.steps.back().subscript = place->subscript;
  }
  std::ranges::reverse(path.steps);
  return path;
}

void PushViewOfPath(lua_State* lua, const ViewPath& path) {
  if (path.type->kind != TypeKind::kComponent || !path.type->lua_generate) return lua_pushnil(lua);
  // What has gone shares no node with what is there, so it goes by way of no entity.
  PushComponentNode(lua, path.gone ? Entity() : path.entity, *path.type, path.instance);
  if (!std::ranges::all_of(path.steps, [&](const auto& step) { return TakeStep(lua, step); })) {
    lua_pop(lua, 1);
    return lua_pushnil(lua);
  }
  NodeAt(lua, -1).entity = path.entity;
  NodeAt(lua, -1).gone = path.gone;
  MakeView(lua);
}

}  // namespace warren::lua
