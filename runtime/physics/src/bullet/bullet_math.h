#pragma once

#include <LinearMath/btTransform.h>

#include <cmath>
#include <limits>
#include <type_traits>

#include "warren/math_types.h"
#include "warren/portable_math.h"

namespace warren::physics {

// Single precision cannot rest a marble on a large floor, or a ship on anything.
static_assert(std::is_same_v<btScalar, double>, "link Bullet's double-precision build");

inline constexpr double kInfinite = std::numeric_limits<double>::infinity();

inline btVector3 Zero() { return {0, 0, 0}; }

inline btVector3 ToBullet(const Vector3f& v) { return {v.x, v.y, v.z}; }
inline btTransform ToBullet(const Quaternionf& q, const Vector3f& position) {
  return btTransform(btQuaternion(q.x, q.y, q.z, q.w), ToBullet(position));
}

inline Vector3f FromBullet(const btVector3& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}
inline Quaternionf FromBullet(const btQuaternion& q) {
  const Vector3f v = FromBullet(btVector3(q.x(), q.y(), q.z()));
  return {v.x, v.y, v.z, static_cast<float>(q.w())};
}

/// Of length 1, or `otherwise` if it is too short to have a direction.
inline btVector3 DirectionOf(const btVector3& v, const btVector3& otherwise = Zero()) {
  const double length = v.length();
  return length > 1e-12 ? v / length : otherwise;
}

/// About the vector, by its length.
inline btQuaternion TurnBy(const btVector3& angle) {
  const double size = angle.length();
  if (size <= 1e-30) return btQuaternion::getIdentity();
  const btVector3 v = angle * (portable::Sin(size / 2) / size);
  return {v.x(), v.y(), v.z(), portable::Cos(size / 2)};
}

/// Undoes `TurnBy`, the short way round.
inline btVector3 AngleOf(const btQuaternion& q) {
  const btVector3 sine = btVector3(q.x(), q.y(), q.z()) * (q.w() < 0 ? -1 : 1);
  return DirectionOf(sine) * 2 * portable::Atan2(sine.length(), std::abs(q.w()));
}

inline btMatrix3x3 Diagonal(const btVector3& v) { return btMatrix3x3::getIdentity().scaled(v); }
inline btMatrix3x3 Outer(const btVector3& a, const btVector3& b) {
  return {b * a.x(), b * a.y(), b * a.z()};
}
inline double Trace(const btMatrix3x3& m) { return m[0][0] + m[1][1] + m[2][2]; }

/// A box along the axes.
struct Bounds {
  static Bounds Around(const btVector3& middle, const btVector3& half) {
    return {middle - half, middle + half};
  }

  btVector3 Middle() const { return (low + high) / 2; }
  btVector3 Half() const { return (high - low) / 2; }
  Bounds Grown(double by) const {
    return {low - btVector3(by, by, by), high + btVector3(by, by, by)};
  }
  Bounds Moved(const btVector3& by) const { return {low + by, high + by}; }
  Bounds Swept(const btVector3& travel) const {
    Bounds swept = *this;
    swept.low.setMin(low + travel);
    swept.high.setMax(high + travel);
    return swept;
  }
  Bounds Under(const btTransform& frame) const {
    return Around(frame(Middle()), frame.getBasis().absolute() * Half());
  }
  Bounds Scaled(const btVector3& scale) const {
    return Around(Middle() * scale, Half() * scale.absolute());
  }

  /// Whether it meets `other` anywhere on its way.
  bool Meets(const Bounds& other, const btVector3& travel = Zero()) const {
    double first = 0;
    double last = 1;
    for (int i = 0; i < 3; ++i) {
      if (!Narrow(other.low[i] - high[i], other.high[i] - low[i], travel[i], first, last)) {
        return false;
      }
    }
    return true;
  }
  /// Narrows a range of times to those at which `speed` times the time is from `least` to `most`.
  /// False if there are none.
  static bool Narrow(double least, double most, double speed, double& first, double& last) {
    if (speed == 0) return least <= 0 && most >= 0;
    first = btMax(first, (speed > 0 ? least : most) / speed);
    last = btMin(last, (speed > 0 ? most : least) / speed);
    return first <= last;
  }

  btVector3 low;
  btVector3 high;
};

}  // namespace warren::physics
