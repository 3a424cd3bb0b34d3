#pragma once

#include <optional>

#include "bullet/convex.h"

// How far apart two convex shapes are. These keep no state, and are safe on any thread.
namespace warren::physics {

struct Gap {
  /// Negative where they overlap.
  double distance = 0;
  /// From the second shape towards the first.
  btVector3 normal;
  /// On the second.
  btVector3 point;
};

Gap FindGap(const Convex& a, const Convex& b);
bool Overlaps(const Convex& a, const Convex& b);

struct Impact {
  /// Of the travel.
  double fraction = 0;
  Gap gap;
  /// Whether they were that near from the start.
  bool at_once = false;
};

/// When `a` comes within `clearance` of `b` on its way. It does not count unless it goes on to come
/// nearer by `tolerance`, which is less than the clearance unless both are 0.
std::optional<Impact> FindImpact(const Convex& a, const btVector3& travel, const Convex& b,
                                 double clearance = 0, double tolerance = 0);

}  // namespace warren::physics
