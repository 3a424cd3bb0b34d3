#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "warren/collision_mesh.h"
#include "warren/platform/file_stamp.h"

namespace warren::authoring {

/// The triangles of a model, or why it has none.
struct Geometry {
  struct Part {
    /// In the model's own space, and as yet without a name.
    CollisionMesh mesh = {};
    std::string fault = {};
  };

  /// Gives the whole default scene for an empty name; or else each node of that name with what is
  /// below it; or else each use of the mesh of that name.
  std::function<Part(const std::string& name)> extract = {};
  /// Those of its nodes and meshes, sorted.
  std::vector<std::string> names = {};
  /// The other files that it names, as they were before they were read.
  std::map<std::string, platform::FileStamp> buffers = {};
  /// Empty unless the model is missing or broken.
  std::string fault = {};
};

}  // namespace warren::authoring
