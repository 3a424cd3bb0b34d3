#include "warren/math.h"

#include <array>
#include <cmath>

#include "warren/portable_math.h"

namespace warren {
namespace {

Vector3f Axis(const Matrix4x4& matrix, std::size_t row) {
  return {matrix.m[4 * row], matrix.m[4 * row + 1], matrix.m[4 * row + 2]};
}

/// The rotation that takes the world's axes to these, which are orthonormal.
Quaternionf RotationOf(const Vector3f& x, const Vector3f& y, const Vector3f& z) {
  // Each candidate is the quaternion times four times one of its parts. The longest is the best
  // conditioned.
  const Vector4f candidates[] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                 {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                 {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                 {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
  Vector4f best = candidates[3];
  for (const Vector4f& candidate : candidates) {
    if (Dot(candidate, candidate) > Dot(best, best)) best = candidate;
  }
  return Normalized(Quaternionf{best.x, best.y, best.z, best.w});
}

/// Gives a direction to each axis that is scaled to nothing. The others have length 1.
std::array<Vector3f, 3> Completed(std::array<Vector3f, 3> axes) {
  for (std::size_t i = 0; i < 3; ++i) {
    if (axes[i] != Vector3f()) continue;
    const Vector3f& next = axes[(i + 1) % 3];
    const Vector3f& last = axes[(i + 2) % 3];
    Vector3f direction = Cross(next, last);
    // With one axis or none to go by, take the first of the world's that is well clear of it.
    const Vector3f& known = next != Vector3f() ? next : last;
    for (std::size_t k = 0; k < 3 && Length(direction) < 0.5F; ++k) {
      const Vector3f candidate = Axis({}, (i + k) % 3);
      direction = candidate - known * Dot(candidate, known);
    }
    axes[i] = Normalized(direction);
  }
  return axes;
}

}  // namespace

float Length(const Vector2f& v) { return std::sqrt(Dot(v, v)); }
float Length(const Vector3f& v) { return std::sqrt(Dot(v, v)); }
float Length(const Vector4f& v) { return std::sqrt(Dot(v, v)); }

Quaternionf AxisAngle(const Vector3f& axis, float radians) {
  if (axis == Vector3f()) return {};
  const Vector3f v = Normalized(axis) * static_cast<float>(portable::Sin(radians / 2));
  return {v.x, v.y, v.z, static_cast<float>(portable::Cos(radians / 2))};
}

Quaternionf Normalized(const Quaternionf& q) {
  const Vector4f v = Normalized(Vector4f{q.x, q.y, q.z, q.w});
  return v == Vector4f() ? Quaternionf() : Quaternionf{v.x, v.y, v.z, v.w};
}

Decomposition Decompose(const Matrix4x4& matrix) {
  const Vector3f x = Axis(matrix, 0);
  const Vector3f y = Axis(matrix, 1);
  const Vector3f z = Axis(matrix, 2);
  const float mirror = Dot(Cross(x, y), z) < 0 ? -1 : 1;
  const auto axes = Completed({Normalized(x) * mirror, Normalized(y), Normalized(z)});
  const Vector3f& unit_x = axes[0];
  const Vector3f unit_y = Normalized(axes[1] - unit_x * Dot(axes[1], unit_x));
  return {{Length(x) * mirror, Length(y), Length(z)},
          RotationOf(unit_x, unit_y, Cross(unit_x, unit_y)),
          matrix.Position()};
}

std::optional<Matrix4x4> Inverse(const Matrix4x4& matrix) {
  const Vector3f x = Axis(matrix, 0);
  const Vector3f y = Axis(matrix, 1);
  const Vector3f z = Axis(matrix, 2);
  const float determinant = Dot(Cross(x, y), z);
  if (!std::isnormal(determinant)) return std::nullopt;
  const Vector3f a = Cross(y, z) / determinant;
  const Vector3f b = Cross(z, x) / determinant;
  const Vector3f c = Cross(x, y) / determinant;
  const Vector3f back = -matrix.Position();
  return Matrix4x4{{a.x, b.x, c.x, 0, a.y, b.y, c.y, 0, a.z, b.z, c.z, 0, Dot(back, a),
                    Dot(back, b), Dot(back, c), 1}};
}

}  // namespace warren
