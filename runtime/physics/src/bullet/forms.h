#pragma once

#include <array>
#include <vector>

#include "bullet/bullet_math.h"
#include "engine.h"

namespace warren::physics {

/// A convex polyhedron, with its centroid at the origin.
struct Hull final : Form {
  struct Face {
    btVector3 normal;
    /// In order around it. A face with very many has only some.
    std::vector<btVector3> corners;
  };
  static constexpr std::size_t kMaxCorners = 16;

  std::vector<btVector3> vertices;
  std::vector<Face> faces;
  /// Where the origin is in the mesh.
  btVector3 centroid;
  /// The mean of x times x transposed over the volume.
  btMatrix3x3 spread;
  /// The distance to the nearest face.
  double core = 0;
};

using Triangle = std::array<btVector3, 3>;

/// A mesh or a height field.
struct Surface : Form {
  /// Visits at least the triangles that the box meets on its way, always in the same order.
  virtual void ForEachTriangle(const Bounds& box, const btVector3& travel,
                               FunctionRef<void(const Triangle&)> visit) const = 0;
};

}  // namespace warren::physics
