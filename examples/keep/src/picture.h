#pragma once

#include <string>
#include <vector>

#include "keep.h"

/// What the systems that draw hand to the window.
struct warren::GPUHandles {
  struct Solid {
    /// The name of a collision mesh, or empty for a cube of side 1.
    std::string mesh;
    Matrix4x4 matrix;
    Color colour;
  };

  /// The hero that the camera follows.
  Entity hero = {};
  Vector3f focus = {};
  std::string caption = {};
  std::vector<Solid> solids = {};
};
