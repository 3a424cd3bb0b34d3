#pragma once

#include <string>

#include "usagi_model.warren.h"

struct Model {
  std::string file;
  float scale = 1;
};

/// The service that the hooks take models from.
struct ModelManager {
  int in_use = 0;
};

namespace warren {

template <>
struct RuntimeData<usg::Components::ModelComponent> {
  Model* pModel;  // NOLINT(readability-identifier-naming): Usagi's spelling.
};

}  // namespace warren
