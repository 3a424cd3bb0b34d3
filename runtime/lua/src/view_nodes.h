#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "places.h"
#include "warren/entity.h"

// What a view stands for. All views of one place in the script's own entity share a node, so that
// a write can tell them that it has replaced or moved their message. Stack indices are absolute.
namespace warren::lua {

/// The values that writes have replaced during one call of a script, for the views that show them.
struct EarlierValues {
  /// Ends a call.
  void Forget();

  /// Counts calls from 1.
  std::uint64_t call = 1;
  /// Null until its value is replaced.
  std::vector<ConstView> slots;
  std::vector<Value> copies;
};

/// A slot of `EarlierValues`, which is void once its call has ended.
struct Ticket {
  std::uint64_t call = 0;
  std::size_t slot = 0;
};

/// A userdata, which keeps alive the outer node and the key that `place` points to.
struct ViewNode {
  bool IsContainer() const {
    return place.field != nullptr && !place.element && lua::IsContainer(*place.field);
  }

  Entity entity;
  std::size_t instance = 0;
  Place place;
  /// Whether it is, or is inside, an element that the script has taken out of a list.
  bool gone = false;
  /// What new views of it get.
  Ticket ticket = {};
};

/// The userdata that a script holds. Its user value is its node.
struct ViewData {
  const ViewNode* node = nullptr;
  Ticket ticket;
};

inline ViewNode& NodeAt(lua_State* lua, int index) {
  return *static_cast<ViewNode*>(lua_touserdata(lua, index));
}

/// Makes the metatable at the top that of views, and pops it.
void OpenViewNodes(lua_State* lua);
/// Null for any other value.
const ViewData* ViewAt(lua_State* lua, int index);

void PushComponentNode(lua_State* lua, Entity entity, const TypeInfo& type, std::size_t instance);
/// Pushes the node of a place directly inside the node at `outer`. The value at `key` is an
/// element's subscript. With `earlier`, it is part of a replaced value, and stands for nothing
/// else.
void PushInnerNode(lua_State* lua, int outer, const Place& place, int key, ConstView earlier = {});
/// Pushes that node only if there may be a view of it, and says so.
bool PushSharedNode(lua_State* lua, int outer, const Place& place, int key);
/// Replaces the node at the top by a new view of it.
void MakeView(lua_State* lua);

/// From the message at a place's outer one: the message at the place, or the one that holds the
/// list or map there. It is null for a missing element, and a member that is not its oneof's
/// choice.
ConstView StepInto(lua_State* lua, ConstView outer, const Place& place);

/// What the view showed before this call replaced it, or null.
ConstView EarlierValueOf(lua_State* lua, const ViewData& view);
/// Notes that the node, with all inside it, has been replaced. `earlier` is a copy of its message.
void NoteReplaced(lua_State* lua, int node, std::optional<Value> earlier);
/// Notes that the elements of the list at `node`, from `first` on, are those that were at
/// `sources`.
void NoteMoved(lua_State* lua, int node, lua_Integer first, std::span<const int> sources);

}  // namespace warren::lua
