#pragma once

#include <map>
#include <optional>
#include <string>

#include "editing/workshop.h"

namespace warren::authoring {

/// Finds where in a file to write to one entity. It lasts for one step of a workshop.
class LayerFinder {
 public:
  explicit LayerFinder(Workshop& shop) : shop_(shop), nodes_(shop.Nodes()) {}

  /// Whether the file has a map for the entity or for one of its ancestors.
  bool Reaches(const TemplateFile& file, std::uint32_t node);
  /// Whether it is an override that selects others too.
  bool IsShared(const EntitySpec& layer);
  /// The file's last map for the entity, if that is for it alone.
  const EntitySpec* LastOwnLayer(const TemplateFile& file, std::uint32_t node);
  /// That map, or else a new override. The file must reach the entity.
  SourceNode& MapFor(const TemplateFile& file, std::uint32_t node);
  SourceNode& NewOverride(const TemplateFile& file, std::uint32_t node);

  /// The path that a reference needs, or nothing if a step has no name of its own.
  std::optional<std::string> PathBetween(std::uint32_t from, std::uint32_t to);
  /// For a message.
  std::string Describe(std::uint32_t node) const;
  const Place& PlaceOf(std::uint32_t node) const;

 private:
  const EntitySpec* LastLayer(const TemplateFile& file, std::uint32_t node);
  bool HasOwnName(std::uint32_t node);

  Workshop& shop_;
  const std::vector<Built>& nodes_;
  std::map<std::pair<const TemplateFile*, std::uint32_t>, SourceNode*> made_;
  std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> name_counts_;
};

}  // namespace warren::authoring
