#pragma once

#include <span>
#include <vector>

#include "bullet/links.h"

namespace warren::physics {

/// How much of a step's movement a body may make.
struct Allowance {
  double travel = 1;
  double turn = 1;
};

/// Sweeps each dynamic body that would move or turn far for its size. Each of `awake` is allowed to
/// go to just inside what it would otherwise sink deep into or skip, so that the next step finds an
/// ordinary contact. Bullet's own sweeps skip compounds, and lose the bounce.
std::vector<Allowance> SweepFastBodies(Space& space, const Links& links,
                                       std::span<Body* const> awake, double seconds);

/// Call it when a body has its new pose, and its colliders the old. If the middle of a solid has
/// been pressed through a surface that it touches, it puts the body back on the side that it came
/// from.
void KeepFromCrossing(Body& body);

}  // namespace warren::physics
