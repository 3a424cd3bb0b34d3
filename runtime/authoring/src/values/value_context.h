#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "values/defaults.h"
#include "values/names.h"

namespace warren::authoring {

/// Numbers the distinct paths of entity references, so that a patch can hold one before the tree
/// that it points into is complete.
class ReferencePaths {
 public:
  Entity Add(const YamlNode& path) {
    const auto [entry, added] = numbers_.emplace(path.Text(), paths_.size() + 1);
    if (added) paths_.push_back(&path);
    return Entity::FromBits(entry->second);
  }
  /// The first place that wrote this path.
  const YamlNode& Get(Entity placeholder) const { return *paths_[placeholder.Bits() - 1]; }

 private:
  std::vector<const YamlNode*> paths_;
  std::unordered_map<std::string_view, std::size_t> numbers_;
};

/// What reading a value needs, for the whole of one compilation.
struct ValueContext {
  ValueContext(const Schema& types, bool allow_unknown)
      : schema(types), reporter(allow_unknown), names(types, reporter), defaults(*this) {}

  const Schema& schema;
  Reporter reporter;
  Names names;
  Defaults defaults;
  ReferencePaths paths;
  /// The name of the template that the scalar refers to, or nothing after reporting a fault.
  std::function<std::optional<std::string>(const YamlNode&)> find_template;
  std::function<void(const YamlNode&)> check_lasting_name;
  /// Whether the templates are half way through an edit. Drafts then keep their `layers`, and a
  /// reference that leads nowhere is `kLostTarget`.
  bool editing = false;
  /// Those that references have named, by the bits of such a reference.
  std::unordered_map<std::uint64_t, std::string> lasting_names;
};

}  // namespace warren::authoring
