#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "store/component_store.h"
#include "warren/detail/prefab.h"
#include "warren/template.h"

namespace warren::detail {

class Editor;
class SpawnPlan;
class TemplateOutline;

/// A prefab, with what one world keeps beside it so that spawning it only copies. It has no nodes
/// if its template has `~Merge` entries, which cannot be spawned.
struct WorldPrefab : Prefab {
  static Result<std::unique_ptr<WorldPrefab>> Compile(Editor& editor, Template source);

  explicit WorldPrefab(Template compiled);
  ~WorldPrefab();

  /// A component of the node at `path` from the first one, or null.
  const void* Read(std::string_view path, const TypeInfo& type) const;
  /// The first call reads every node. `identifier` is the component that names entities, or null.
  const TemplateOutline& Outline(const TypeInfo* identifier) const;

  Template source;
  /// Every component that a node has.
  std::vector<const ComponentStore*> stores;
  bool has_events = false;
  /// By the depth of the parent's table, made when first needed.
  std::array<std::unique_ptr<SpawnPlan>, kDepthCap + 1> plans;

 private:
  mutable std::unique_ptr<TemplateOutline> outline_;
};

}  // namespace warren::detail
