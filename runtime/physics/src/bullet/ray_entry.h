#pragma once

#include <optional>

#include "bullet/gap.h"

namespace warren::physics {

/// Where a ray enters a shape, or meets a triangle from either side. One that starts inside never
/// enters. This is exact for the common shapes, where Bullet's own test can be off by a part in a
/// hundred.
std::optional<Impact> FindEntry(const btVector3& from, const btVector3& travel,
                                const Convex& shape);

}  // namespace warren::physics
