#pragma once

#include <warren/math.h>

#include <cmath>
#include <numbers>

// Geometry on the field, where z is 0. A heading is in radians from x, clockwise on the screen.
namespace tanks {

inline constexpr float kPi = std::numbers::pi_v<float>;

constexpr float Radians(float degrees) { return degrees * kPi / 180; }

/// The same heading, between -pi and pi.
inline float Wrapped(float heading) { return std::remainder(heading, 2 * kPi); }

inline warren::Vector3f Direction(float heading) {
  return {std::cos(heading), std::sin(heading), 0};
}
inline warren::Quaternionf Rotation(float heading) { return warren::AxisAngle({0, 0, 1}, heading); }

inline float Heading(const warren::Vector3f& v) { return std::atan2(v.y, v.x); }
inline float Heading(const warren::Quaternionf& q) { return 2 * std::atan2(q.z, q.w); }
inline float Heading(const warren::Matrix4x4& m) { return std::atan2(m.m[1], m.m[0]); }

/// Of a wall, whose sides are along the axes.
inline warren::Vector3f HalfSize(const warren::Matrix4x4& place) {
  const auto& m = place.m;
  return {(std::abs(m[0]) + std::abs(m[4])) / 2, (std::abs(m[1]) + std::abs(m[5])) / 2, 0};
}

inline float Distance(const warren::Vector3f& a, const warren::Vector3f& b) {
  return Length(a - b);
}

}  // namespace tanks
