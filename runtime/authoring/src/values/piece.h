#pragma once

#include <map>
#include <string>
#include <vector>

#include "warren/value_patch.h"
#include "yaml/yaml_node.h"

namespace warren::authoring {

struct Revision;

/// An entity's name, a model or a reference that a piece writes, and where.
struct Mention {
  const FieldInfo* field;
  std::string text;
  Place place;
};

/// What one place in one file writes to one message.
struct Piece {
  const TypeInfo* type = nullptr;
  /// The key that introduces it.
  Place place = {};
  /// Null for a bone's rest pose, which no file spells out.
  const YamlNode* value = nullptr;
  /// An entity reference in it is a path's number in `ValueContext::paths`.
  ValuePatch patch = {};
  /// Whether the right patch depends on what it is applied to, so that it must be read again.
  bool contextual = false;
  std::vector<Mention> mentions = {};
  /// The last revision made from this piece, which identical instances share.
  mutable const Revision* latest = nullptr;
};

/// Where a scalar, or a whole list or map, was written.
struct Origin {
  /// Several when later writes added to the first.
  std::vector<Place> places = {};
  /// Whether every write only amended a list, and what those writes removed.
  bool amends = false;
  ValuePatch removed = {};
};

/// By field path, such as `material.fBounciness`.
using Origins = std::map<std::string, Origin, std::less<>>;

}  // namespace warren::authoring
