#pragma once

#include <optional>
#include <vector>

#include "bullet/gap.h"

// Where two shapes touch. Bullet finds one point in a step and remembers the earlier ones, where no
// save can reach them. This finds them all at once.
namespace warren::physics {

struct Patch {
  struct Spot {
    /// On the second shape.
    btVector3 point;
    double distance;
  };

  /// Exchanges the two shapes.
  void Reverse() {
    for (std::size_t i = 0; i < count; ++i) spots[i].point += normal * spots[i].distance;
    normal = -normal;
  }

  /// From the second shape towards the first.
  btVector3 normal;
  std::array<Spot, 4> spots;
  std::size_t count = 0;
  /// The least of the spots'.
  double distance = 0;
  /// Whether it is on the side of a triangle, rather than an edge or a corner.
  bool on_triangle = false;
};

/// Nothing if they are farther apart than `margin`.
std::optional<Patch> FindPatch(const Convex& a, const Convex& b, double margin);

/// For the patches between one shape and the triangles of a second: drops those on edges that
/// lie within a flat stretch, and joins those that have one normal.
void MergePatches(std::vector<Patch>& patches);

}  // namespace warren::physics
