#pragma once

#include <LinearMath/btTransform.h>

#include "warren/math_types.h"

namespace warren::physics {

inline btVector3 ToBullet(const Vector3f& v) { return {v.x, v.y, v.z}; }
inline btTransform ToBullet(const Quaternionf& q, const Vector3f& position) {
  return btTransform(btQuaternion(q.x, q.y, q.z, q.w), ToBullet(position));
}

inline Vector3f FromBullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline Quaternionf FromBullet(const btQuaternion& q) { return {q.x(), q.y(), q.z(), q.w()}; }

}  // namespace warren::physics
