#pragma once

#include <vector>

#include "bullet/gap.h"
#include "bullet/space.h"

// The queries. They only read.
namespace warren::physics {

/// The first impact of a shape with a collider, or the entry of a ray if the shape is a point.
std::optional<Impact> CastAt(const Convex& shape, const btVector3& travel, const Collider& collider,
                             double clearance = 0, double tolerance = 0);
bool Overlaps(const Convex& shape, const Collider& collider);

std::vector<RaycastHit> CastThrough(const Space& space, const Convex& shape,
                                    const btVector3& travel, const PhysicsFilter& filter, bool all);
std::vector<Entity> FindOverlaps(const Space& space, const Convex& shape,
                                 const PhysicsFilter& filter);

}  // namespace warren::physics
