#include "values/instance.h"

#include <algorithm>
#include <map>

#include "warren/fields.h"
#include "warren/introspection.h"

namespace warren::inspector {

bool IsOwnComponent(const TypeInfo& type) {
  return &type != &TypeOf<EntityID>() && &type != &TypeOf<EventManagerHandle>();
}

std::size_t CountTops(std::span<const NodePatch> nodes) {
  return static_cast<std::size_t>(std::ranges::count(nodes, NodePatch::kTop, &NodePatch::parent));
}

bool IsTop(const World& world, const TemplateOrigin& origin) {
  if (origin.name.empty() || origin.node == 0) return !origin.name.empty();
  const Template* source = FindTemplate(world, origin.name);
  return source != nullptr && origin.node < source->patch.nodes.size() &&
         source->patch.nodes[origin.node].parent == NodePatch::kTop;
}

std::string TemplateOf(const World& world, Entity entity) {
  TemplateOrigin origin = world.OriginOf(entity);
  return IsTop(world, origin) ? std::move(origin.name) : std::string();
}

std::string LabelOf(const World& world, Entity entity) {
  std::string label = NameOf(world, entity);
  if (label.empty()) label = TemplateOf(world, entity);
  if (!label.empty()) return label;
  if (entity == world.Root()) return "root";
  // The game's own components say more than the built-in ones.
  for (const TypeInfo* type : world.Components(entity)) {
    if (type != &TypeOf<EntityID>() && (label.empty() || !type->built_in)) label = type->name;
    if (!type->built_in) break;
  }
  return label.empty() ? "entity" : label;
}

Instance::Instance(const World& world, Entity entity)
    : world_(world), entity_(entity), origin_(world.OriginOf(entity)) {
  const Template* source = FindTemplate(world, origin_.name);
  if (source != nullptr && origin_.node < source->patch.nodes.size()) {
    nodes_ = source->patch.nodes;
  } else {
    origin_ = {};
  }
}

Instance::Route Instance::RouteBetween(std::uint32_t from, std::uint32_t to) const {
  Route route;
  while (from != to) {
    // A parent comes before its child, and kTop + 1 is zero.
    const bool climb = from + 1 > to + 1;
    std::uint32_t& deeper = climb ? from : to;
    (climb ? route.up : route.down).push_back(deeper);
    deeper = nodes_[deeper].parent;
  }
  std::reverse(route.down.begin(), route.down.end());
  return route;
}

bool Instance::Is(Entity entity, std::uint32_t node) const {
  const TemplateOrigin origin = world_.OriginOf(entity);
  return origin.node == node && origin.name == origin_.name;
}

Entity Instance::FindTop(Entity own_top, std::uint32_t own_node, std::uint32_t node) const {
  Entity found;
  bool passed = false;
  for (const Entity sibling : world_.Children(world_.Parent(own_top))) {
    passed = passed || sibling == own_top;
    if (passed && node < own_node) return found;
    if (!Is(sibling, node)) continue;
    if (passed) return sibling;
    found = sibling;
  }
  return {};
}

Entity Instance::EntityOf(std::uint32_t node) const {
  const Route route = RouteBetween(origin_.node, node);
  std::span<const std::uint32_t> down = route.down;
  Entity at = entity_;
  for (const std::uint32_t step : route.up) {
    if (nodes_[step].parent == NodePatch::kTop) {
      at = FindTop(at, step, down.front());
      down = down.subspan(1);
    } else if (at = world_.Parent(at); !Is(at, nodes_[step].parent)) {
      return {};
    }
  }
  for (const std::uint32_t step : down) {
    ChildRange::Iterator child = world_.Children(at).begin();
    while (*child && !Is(*child, step)) ++child;
    at = *child;
  }
  return at;
}

std::vector<ComponentChange> Instance::Components() const {
  std::map<std::string_view, ComponentChange> by_name;
  std::vector<Entity> referenced;
  for (const TypeInfo* type : world_.Components(entity_)) {
    if (!IsOwnComponent(*type)) continue;
    ComponentChange& change = by_name[type->full_name];
    change = {.type = type, .enabled = world_.IsEnabled(entity_, *type)};
    for (std::size_t i = 0; world_.Get(entity_, *type, i).data != nullptr; ++i) {
      RemapReferences(change.after.emplace_back(world_.Get(entity_, *type, i)), [&](Entity target) {
        return world_.Exists(target) ? referenced.emplace_back(target) : Entity();
      });
    }
  }
  const auto live = [&](Entity reference) {
    if (reference.Bits() > nodes_.size()) return reference;
    const auto node = static_cast<std::uint32_t>(reference.Bits() - 1);
    if (const Entity in_place = EntityOf(node)) return in_place;
    // One of the two has been moved out of the instance.
    const auto moved = std::find_if(referenced.begin(), referenced.end(),
                                    [&](Entity target) { return Is(target, node); });
    return moved != referenced.end() ? *moved : Entity();
  };
  for (const ConstView value : TemplateValues(world_, origin_)) {
    ComponentChange& change = by_name[value.type->full_name];
    change.type = value.type;
    RemapReferences(change.before.emplace_back(value), live);
    ResolveLastingNames(world_, change.before.back());
  }
  std::vector<ComponentChange> changes;
  changes.reserve(by_name.size());
  for (auto& [name, change] : by_name) changes.push_back(std::move(change));
  return changes;
}

std::vector<Value> Instance::TemplateValuesOf(const TypeInfo& type) const {
  for (ComponentChange& change : Components()) {
    if (change.type == &type) return std::move(change.before);
  }
  return {};
}

std::optional<std::string> Instance::PathBetween(std::uint32_t from, std::uint32_t to) const {
  const Route route = RouteBetween(from, to);
  std::string path;
  for (std::size_t i = 0; i < route.up.size(); ++i) path += "../";
  for (const std::uint32_t step : route.down) {
    const NodePatch& node = nodes_[step];
    const auto namesake = [&](const NodePatch& other) {
      return other.parent == node.parent && other.name == node.name;
    };
    if (node.name.empty() || node.name == "." || node.name == ".." ||
        node.name.find('/') != std::string::npos ||
        std::count_if(nodes_.begin(), nodes_.end(), namesake) > 1) {
      return {};
    }
    path += node.name + '/';
  }
  return path.empty() ? "." : path.substr(0, path.size() - 1);
}

std::optional<std::string> Instance::OverridePath() const {
  if (CountTops(nodes_) != 1) return {};
  if (origin_.node == 0) return "";
  // A bare name reaches every descendant that has it.
  const NodePatch& own = nodes_[origin_.node];
  const auto namesake = [&](const NodePatch& node) { return node.name == own.name; };
  if (own.parent == 0 && std::count_if(nodes_.begin() + 1, nodes_.end(), namesake) > 1) return {};
  return PathBetween(0, origin_.node);
}

std::string Instance::ChangesAsTemplate(std::vector<ComponentChange> components) const {
  std::erase_if(components,
                [](const auto& each) { return each.before.empty() && each.after.empty(); });
  EntityChanges changes = {.components = std::move(components)};
  const std::optional<std::string> path = OverridePath();
  if (path) {
    changes.base = origin_.name;
    changes.path = *path;
  } else {
    std::erase_if(changes.components, [](const auto& change) { return change.after.empty(); });
    for (ComponentChange& change : changes.components) change.before.clear();
  }
  const auto spell = [&](Entity target) -> std::optional<std::string> {
    if (target == entity_) return ".";
    const TemplateOrigin origin = world_.OriginOf(target);
    if (!path || origin.name != origin_.name || origin.node >= nodes_.size()) return {};
    return EntityOf(origin.node) == target ? PathBetween(origin_.node, origin.node) : std::nullopt;
  };
  return warren::ChangesAsTemplate(world_.GetSchema(), changes, spell);
}

}  // namespace warren::inspector
