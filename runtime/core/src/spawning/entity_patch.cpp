#include "warren/entity_patch.h"

#include <algorithm>
#include <utility>

namespace warren {
namespace {

ComponentPatch& PatchOf(NodePatch& node, const TypeInfo& type) {
  const auto found =
      std::find_if(node.components.begin(), node.components.end(),
                   [&](const ComponentPatch& patch) { return patch.type == type.id; });
  return found != node.components.end() ? *found
                                        : node.components.emplace_back(ComponentPatch{type.id});
}

}  // namespace

EntityPatch& EntityPatch::Edit(const TypeInfo& type, ValuePatch value) {
  ComponentPatch& patch = PatchOf(nodes.front(), type);
  patch.remove = false;
  if (type.multi || patch.values.empty()) {
    patch.values.push_back(std::move(value));
  } else {
    patch.values.front().bytes += value.bytes;
  }
  return *this;
}

EntityPatch& EntityPatch::Remove(const TypeInfo& type) {
  PatchOf(nodes.front(), type) = {.type = type.id, .remove = true};
  return *this;
}

EntityPatch& EntityPatch::AddChild(std::string_view name, const EntityPatch& child) {
  return Nest(NodeTarget::kNew, name, child);
}

EntityPatch& EntityPatch::Override(std::string_view name_or_path, const EntityPatch& descendant) {
  return Nest(NodeTarget::kDescendants, name_or_path, descendant);
}

EntityPatch& EntityPatch::Nest(NodeTarget target, std::string_view name,
                               const EntityPatch& nested) {
  std::vector<NodePatch> added = nested.nodes;
  const auto offset = static_cast<std::uint32_t>(nodes.size());
  for (NodePatch& node : added)
    node.parent = node.parent == NodePatch::kTop ? 0 : node.parent + offset;
  added.front().target = target;
  added.front().name = name;
  nodes.insert(nodes.end(), std::make_move_iterator(added.begin()),
               std::make_move_iterator(added.end()));
  return *this;
}

Template EntityPatch::ToTemplate(std::string name) const {
  Template compiled = {.name = std::move(name), .patch = *this};
  compiled.patch.nodes.front().target = NodeTarget::kNew;
  return compiled;
}

}  // namespace warren
