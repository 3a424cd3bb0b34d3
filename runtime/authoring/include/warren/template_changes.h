#pragma once

#include <optional>
#include <string>
#include <vector>

#include "warren/entity.h"
#include "warren/fields.h"
#include "warren/function_ref.h"
#include "warren/schema.h"
#include "warren/value.h"

namespace warren {

/// The paths, such as `position.x`, at which two messages of one type differ. A list or a map is
/// one value, and so is a message that only one of them has.
std::vector<std::string> ChangedFields(ConstView before, ConstView after);

/// Gives one of a message's own fields the value that it has in `from`, present or not.
void CopyField(ConstView from, const FieldInfo& field, View to);
/// Gives `target` what differs between `before` and `after`. A list, a map and an `indivisible`
/// message each count as one field. With `enters`, only the fields that pass it count.
void CarryChanges(ConstView before, ConstView after, View target, FieldTest enters = {});

/// One type's instances on an entity, in its template and now. Either list may be empty.
struct ComponentChange {
  const TypeInfo* type = nullptr;
  std::vector<Value> before = {};
  std::vector<Value> after = {};
  bool enabled = true;
  /// Why it is left out, such as "has a lifetime"; or empty.
  std::string obstacle = {};
};

struct EntityChanges {
  /// The template to inherit; empty for none.
  std::string base = {};
  /// The entity's path from that template's top; empty for the top itself.
  std::string path = {};
  std::vector<ComponentChange> components = {};
};

/// The path from the entity to another, when a template can name it.
using ReferenceSpeller = FunctionRef<std::optional<std::string>(Entity)>;

/// A template that gives the entity its `after` values. What no template can hold is left out, and
/// named in a comment.
std::string ChangesAsTemplate(const Schema& schema, const EntityChanges& changes,
                              ReferenceSpeller spell);

}  // namespace warren
