#pragma once

#include <vector>

#include "dynamics.h"

// What the signals need to know of Bullet's world. Each appends in the order of the bodies' ages.
namespace warren::physics {

/// The solids that touched in the last step, a pair's deepest contact first.
void FindCollisions(Dynamics& dynamics, std::vector<Contact>& contacts);

/// The bodies that are inside the triggers of `owner`.
void FindVisitors(Dynamics& dynamics, const Body& owner, std::vector<Contact>& contacts);

void CastRay(Dynamics& dynamics, const AsyncRaycastRequest& ray, std::vector<RaycastHit>& hits);

}  // namespace warren::physics
