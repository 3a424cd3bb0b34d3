#pragma once

#include <warren/math.h>

#include <span>

namespace tanks {

/// A wall, with its sides along the axes.
struct Obstacle {
  warren::Vector3f centre;
  warren::Vector3f half_size;
};

/// Where to drive next on the shortest way to `goal`: a point `clearance` off a wall's corner, or
/// `goal` itself when the way is clear or there is none.
warren::Vector3f NextWaypoint(std::span<const Obstacle> walls, const warren::Vector3f& start,
                              const warren::Vector3f& goal, float clearance);

}  // namespace tanks
