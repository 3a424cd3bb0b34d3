#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "values/piece.h"

namespace warren::authoring {

struct TemplateFile;

struct ComponentSpec {
  /// Only a `multi` component's instances can be replaced or amended as a list.
  enum class Form : std::uint8_t { kEdit, kReplace, kAmend };

  const TypeInfo* type = nullptr;
  Place key = {};
  Form form = Form::kEdit;
  std::vector<const Piece*> pieces = {};
  std::vector<const Piece*> removed = {};
};

/// One entity's map as a file writes it: checked, but not yet combined with anything.
struct EntitySpec {
  struct Base {
    Place place;
    /// Null when the base is missing or unusable.
    TemplateFile* file;
  };
  struct RemovedComponent {
    const TypeInfo* type;
    const YamlNode* name;
  };

  Place place = {};
  /// Whether it has `~Merge`.
  bool merge = false;
  /// The value of `EntityWithID`, or of a merge's `entityWithID`.
  const YamlNode* selector = nullptr;
  /// The name that its own `Identifier` writes.
  std::optional<std::string_view> name = {};
  std::vector<const YamlNode*> renamed_from = {};
  std::vector<Base> bases = {};
  std::vector<RemovedComponent> removed_components = {};
  std::vector<const YamlNode*> removed_children = {};
  std::vector<ComponentSpec> components = {};
  std::vector<const Piece*> events = {};
  std::vector<EntitySpec> children = {};
  std::vector<EntitySpec> overrides = {};
};

}  // namespace warren::authoring
