#pragma once

#include <string>

#include "models/geometry.h"
#include "models/skeleton.h"
#include "warren/authoring.h"

namespace warren::authoring {

/// What a model's name leads to.
struct ModelPlace {
  /// Empty if there is no file to read.
  std::string path = {};
  /// The command that converts it, among the options; null for glTF.
  const std::string* importer = nullptr;
  /// Why there is no file, if that is an error.
  std::string fault = {};
  /// The model folder that it is in.
  std::string folder = {};
};

/// Searches the model path. A format that is neither glTF nor imported has no joints, and is not
/// looked for.
ModelPlace FindModel(const std::string& name, const TemplateOptions& options);

/// These read the model, after its importer has converted it if it has one.
Skeleton LoadSkeleton(const ModelPlace& place);
Geometry LoadGeometry(const ModelPlace& place);

}  // namespace warren::authoring
