#pragma once

#include <optional>
#include <vector>

#include "places.h"
#include "warren/entity.h"

namespace warren::lua {

/// What a view stands for, in terms that outlast its Lua state.
struct ViewPath {
  struct Step {
    /// A field's number, and above its 32 bits how many bases up it is declared.
    std::int64_t field = 0;
    std::optional<Subscript> subscript = {};
  };

  Entity entity;
  const TypeInfo* type = nullptr;
  std::size_t instance = 0;
  bool gone = false;
  std::vector<Step> steps = {};
};

/// The value must be a view. The path borrows its keys.
ViewPath PathOfView(lua_State* lua, int index);
/// Pushes nil when the schema has no such place for scripts.
void PushViewOfPath(lua_State* lua, const ViewPath& path);

}  // namespace warren::lua
