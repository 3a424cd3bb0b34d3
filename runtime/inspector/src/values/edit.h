#pragma once

#include <span>

#include "warren/json.h"
#include "warren/world.h"

namespace warren::inspector {

/// Writes JSON into messages. It checks what it writes and nothing else, so a value that the game
/// has put out of range does not stop an edit to its neighbour. A failed call may have written
/// part, so edit a copy.
///
/// A path has a field's name for each message, an index for each list, and a key for each map.
class Editor {
 public:
  /// References must be to the world's entities and templates.
  explicit Editor(const World& world) : world_(world) {}

  /// An object writes only the fields that it has, and null resets a field.
  Status Set(View message, std::span<const Json> path, const Json& value) const {
    return EditWithinLimit(message, path, &value);
  }
  /// Removes the list element or map entry at `path`.
  Status Erase(View message, std::span<const Json> path) const {
    return EditWithinLimit(message, path, nullptr);
  }

 private:
  /// A null `value` erases.
  Status EditWithinLimit(View message, std::span<const Json> path, const Json* value) const;
  Status Edit(View message, std::span<const Json> path, const Json* value) const;
  Status EditElement(View owner, const FieldInfo& field, std::span<const Json> path,
                     const Json* value) const;
  Status EditEntry(View owner, const FieldInfo& field, std::span<const Json> path,
                   const Json* value) const;
  Status WriteMessage(View message, const Json& value) const;
  Status WriteField(View owner, const FieldInfo& field, const Json& value) const;
  Status WriteCollection(View owner, const FieldInfo& field, const Json& value) const;
  Status WriteScalar(View owner, const FieldInfo& field, std::string_view path,
                     const Json& value) const;

  const World& world_;
};

}  // namespace warren::inspector
