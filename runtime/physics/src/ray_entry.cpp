#include "ray_entry.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warren::physics {
namespace {

constexpr float kNever = std::numeric_limits<float>::infinity();

/// How many times `along` the line goes before it comes within `radius` of the origin.
float Approach(const Vector3f& from, const Vector3f& along, float radius) {
  const float speed_squared = Dot(along, along);
  if (speed_squared == 0) return kNever;
  const float nearest = -Dot(from, along) / speed_squared;
  const Vector3f miss = from + along * nearest;
  const float room = radius * radius - Dot(miss, miss);
  if (room < 0 || nearest < 0) return kNever;
  return nearest - std::sqrt(room / speed_squared);
}

/// A sphere is a capsule without a cylinder.
std::optional<RayEntry> EnterCapsule(float radius, float half, const Vector3f& from,
                                     const Vector3f& direction) {
  const auto off_axis = [half](const Vector3f& point) {
    return point - Vector3f{0, std::clamp(point.y, -half, half), 0};
  };
  if (Length(off_axis(from)) <= radius) return std::nullopt;
  float distance = Approach({from.x, 0, from.z}, {direction.x, 0, direction.z}, radius);
  if (distance < 0 || !(std::abs(from.y + direction.y * distance) <= half)) distance = kNever;
  for (const float end : {-half, half}) {
    distance = std::min(distance, Approach(from - Vector3f{0, end, 0}, direction, radius));
  }
  if (distance == kNever) return std::nullopt;
  return RayEntry{distance, Normalized(off_axis(from + direction * distance))};
}

std::optional<RayEntry> EnterBox(const Vector3f& half, const Vector3f& from,
                                 const Vector3f& direction) {
  RayEntry entry = {-kNever, {}};
  float exit = kNever;
  for (const auto axis : {&Vector3f::x, &Vector3f::y, &Vector3f::z}) {
    if (direction.*axis == 0) {
      if (std::abs(from.*axis) > half.*axis) return std::nullopt;
      continue;
    }
    const float far_face = std::copysign(half.*axis, direction.*axis);
    exit = std::min(exit, (far_face - from.*axis) / direction.*axis);
    const float distance = (-far_face - from.*axis) / direction.*axis;
    if (distance <= entry.distance) continue;
    entry = {distance, {}};
    entry.normal.*axis = far_face > 0 ? -1 : 1;
  }
  if (entry.distance < 0 || entry.distance > exit) return std::nullopt;
  return entry;
}

}  // namespace

std::optional<RayEntry> FindEntry(const Part& part, const Vector3f& from,
                                  const Vector3f& direction) {
  return part.shape == Shape::kBox ? EnterBox(part.size, from, direction)
                                   : EnterCapsule(part.size.x, part.size.y, from, direction);
}

}  // namespace warren::physics
