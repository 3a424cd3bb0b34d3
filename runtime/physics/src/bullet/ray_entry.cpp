#include "bullet/ray_entry.h"

#include <algorithm>

namespace warren::physics {
namespace {

struct Entry {
  double distance = kInfinite;
  btVector3 normal = Zero();
};

/// How many times `along` the line goes before it comes within `radius` of the origin.
double Approach(const btVector3& from, const btVector3& along, double radius) {
  const double speed_squared = along.length2();
  if (speed_squared == 0) return kInfinite;
  const double nearest = -from.dot(along) / speed_squared;
  const double room = radius * radius - (from + along * nearest).length2();
  if (room < 0 || nearest < 0) return kInfinite;
  return nearest - std::sqrt(room / speed_squared);
}

/// A sphere is a capsule without a cylinder.
Entry EnterCapsule(double radius, double half, const btVector3& from, const btVector3& direction) {
  const auto off_axis = [half](const btVector3& point) {
    return point - btVector3(0, std::clamp(point.y(), -half, half), 0);
  };
  if (off_axis(from).length() <= radius) return {};
  const btVector3 across(1, 0, 1);
  double distance = Approach(from * across, direction * across, radius);
  if (distance < 0 || !(std::abs(from.y() + direction.y() * distance) <= half))
    distance = kInfinite;
  for (const double end : {-half, half}) {
    distance = std::min(distance, Approach(from - btVector3(0, end, 0), direction, radius));
  }
  if (distance == kInfinite) return {};
  return {distance, DirectionOf(off_axis(from + direction * distance), -direction)};
}

Entry EnterBox(const btVector3& half, const btVector3& from, const btVector3& direction) {
  Entry entry = {-kInfinite};
  double exit = kInfinite;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) {
      if (std::abs(from[axis]) > half[axis]) return {};
      continue;
    }
    const double far_face = std::copysign(half[axis], direction[axis]);
    exit = std::min(exit, (far_face - from[axis]) / direction[axis]);
    const double distance = (-far_face - from[axis]) / direction[axis];
    if (distance <= entry.distance) continue;
    entry = {distance};
    entry.normal[axis] = far_face > 0 ? -1 : 1;
  }
  return entry.distance < 0 || entry.distance > exit ? Entry() : entry;
}

Entry MeetTriangle(const btMatrix3x3& corners, const btVector3& from, const btVector3& direction) {
  const btVector3 area = corners[1].cross(corners[2]);
  const double distance = -area.dot(from) / area.dot(direction);
  if (!(distance >= 0 && distance < kInfinite)) return {};
  const btVector3 point = from + direction * distance;
  for (int i = 0; i < 3; ++i) {
    // The slack keeps a ray from slipping between two that share an edge.
    if (area.triple(corners[(i + 1) % 3] - corners[i], point - corners[i]) <
        -1e-7 * area.length2()) {
      return {};
    }
  }
  return {distance, area.normalized() * (area.dot(direction) > 0 ? -1 : 1)};
}

}  // namespace

std::optional<Impact> FindEntry(const btVector3& from, const btVector3& travel,
                                const Convex& shape) {
  const double length = travel.length();
  if (length == 0) return std::nullopt;
  const btVector3 direction = travel / length;
  const btMatrix3x3& basis = shape.frame.getBasis();
  Entry entry;
  if (shape.IsTriangle()) {
    entry = MeetTriangle(basis, from - shape.frame.getOrigin(), direction);
  } else if (shape.shape == Shape::kBox || shape.Radius() > 0) {
    const btVector3 start = shape.frame.invXform(from);
    entry = shape.shape == Shape::kBox
                ? EnterBox(shape.size, start, direction * basis)
                : EnterCapsule(shape.size.x(), shape.size.y(), start, direction * basis);
    entry.normal = basis * entry.normal;
  } else {
    const Convex point = Convex::Sphere(from, 0);
    return Overlaps(point, shape) ? std::nullopt : FindImpact(point, travel, shape);
  }
  if (entry.distance > length) return std::nullopt;
  return Impact{entry.distance / length, {0, entry.normal, from + direction * entry.distance}};
}

}  // namespace warren::physics
