#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "warren/template_changes.h"
#include "warren/world.h"

namespace warren::inspector {

/// False for the components that the world provides.
bool IsOwnComponent(const TypeInfo& type);
std::size_t CountTops(std::span<const NodePatch> nodes);
bool IsTop(const World& world, const TemplateOrigin& origin);
/// The template of which the entity is a top, or empty.
std::string TemplateOf(const World& world, Entity entity);
/// What to call it.
std::string LabelOf(const World& world, Entity entity);

/// An entity beside the template that it was spawned from, if any. It lasts for one request.
class Instance {
 public:
  Instance(const World& world, Entity entity);

  /// Its name is empty when there is no template.
  const TemplateOrigin& Origin() const { return origin_; }

  /// Each type that the entity or its template has, by full name. References are live handles on
  /// both sides, and null where their entity is gone.
  std::vector<ComponentChange> Components() const;

  std::vector<Value> TemplateValuesOf(const TypeInfo& type) const;

  /// A template that would make those changes to the entity.
  std::string ChangesAsTemplate(std::vector<ComponentChange> components) const;

 private:
  /// The steps between two nodes, by way of their nearest common ancestor.
  struct Route {
    std::vector<std::uint32_t> up;
    std::vector<std::uint32_t> down;
  };

  Route RouteBetween(std::uint32_t from, std::uint32_t to) const;
  bool Is(Entity entity, std::uint32_t node) const;
  /// The entity that stands for a node in this instance, or null.
  Entity EntityOf(std::uint32_t node) const;
  /// The sibling that stands for another top of the template.
  Entity FindTop(Entity own_top, std::uint32_t own_node, std::uint32_t node) const;
  std::optional<std::string> PathBetween(std::uint32_t from, std::uint32_t to) const;
  /// The `EntityWithID` that reaches this entity alone in an heir, when there is one.
  std::optional<std::string> OverridePath() const;

  const World& world_;
  Entity entity_;
  TemplateOrigin origin_;
  std::span<const NodePatch> nodes_;
};

}  // namespace warren::inspector
