#pragma once

#include <optional>

#include "body_spec.h"

namespace warren::physics {

struct RayEntry {
  float distance;
  Vector3f normal;
};

/// Where a ray enters a collider, all in that collider's own frame. `direction` has length 1. A ray
/// that starts inside never enters. This is exact, where Bullet's own test iterates, and can be off
/// by a part in a hundred.
std::optional<RayEntry> FindEntry(const Part& part, const Vector3f& from,
                                  const Vector3f& direction);

}  // namespace warren::physics
