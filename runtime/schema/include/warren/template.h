#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "warren/collision_mesh.h"
#include "warren/patch.h"
#include "warren/result.h"
#include "warren/schema.h"

namespace warren {

/// A compiled template: what a `.vent` file holds. Inheritance and overrides are already resolved.
struct Template {
  /// Its path under a template folder, without the extension.
  std::string name = {};
  /// Other names that it answers to.
  std::vector<std::string> aliases = {};
  Patch patch = {};
  /// The full names of the types that the patch uses, for diagnostics.
  std::vector<std::string> type_names = {};
  /// What `RecordTypes` wrote, or nothing.
  std::string recorded_types = {};
  /// A world that is given the template keeps these, for any of its entities.
  std::vector<SharedMesh> meshes = {};

  friend bool operator==(const Template&, const Template&) = default;
};

inline constexpr std::size_t kDefaultMaxTemplateEntities = 1'000'000;

/// Notes the types of the fields as they are now, for a file that may outlive the schema. A world
/// then refuses the template if it sets a field whose type has changed.
void RecordTypes(Template& compiled, const Schema& schema);

/// The bytes of a `.vent` file.
std::string EncodeTemplate(const Template& compiled);

/// Reads a `.vent` file, which diagnostics call `file`. A truncated, damaged or too-new file is an
/// error. The nodes of the result are well ordered; their values are checked when they are applied.
Result<Template> DecodeTemplate(std::string_view bytes, std::string_view file,
                                std::size_t max_entities = kDefaultMaxTemplateEntities);

namespace detail {
Status CheckRecordedTypes(const Template& compiled, const Schema& schema);
}

}  // namespace warren
