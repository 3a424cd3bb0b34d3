#pragma once

#include <optional>
#include <type_traits>

#include "warren/detail/matrix_product.h"
#include "warren/math_types.h"

// Operators for the built-in math types. Vectors are rows, so products read in the order in which
// they apply: `local * parent`.
namespace warren {

namespace detail {

template <class V>
concept FloatVector =
    std::is_same_v<V, Vector2f> || std::is_same_v<V, Vector3f> || std::is_same_v<V, Vector4f>;
template <class V>
concept Vector = FloatVector<V> || std::is_same_v<V, Vector2i>;

template <Vector V, class Operation>
constexpr V Zip(const V& a, const V& b, Operation operation) {
  V result = {operation(a.x, b.x), operation(a.y, b.y)};
  if constexpr (requires { a.z; }) result.z = operation(a.z, b.z);
  if constexpr (requires { a.w; }) result.w = operation(a.w, b.w);
  return result;
}

}  // namespace detail

template <detail::Vector V>
constexpr V operator+(const V& a, const V& b) {
  return detail::Zip(a, b, [](auto x, auto y) { return x + y; });
}
template <detail::Vector V>
constexpr V operator-(const V& a, const V& b) {
  return detail::Zip(a, b, [](auto x, auto y) { return x - y; });
}
template <detail::Vector V>
constexpr V operator-(const V& v) {
  return detail::Zip(v, v, [](auto x, auto /*same*/) { return -x; });
}
template <detail::Vector V>
constexpr V operator*(const V& v, decltype(V::x) factor) {
  return detail::Zip(v, v, [factor](auto x, auto /*same*/) { return x * factor; });
}
template <detail::Vector V>
constexpr V operator*(decltype(V::x) factor, const V& v) {
  return v * factor;
}
template <detail::FloatVector V>
constexpr V operator/(const V& v, float divisor) {
  return detail::Zip(v, v, [divisor](float x, float /*same*/) { return x / divisor; });
}
template <detail::Vector V>
constexpr V& operator+=(V& a, const V& b) {
  return a = a + b;
}
template <detail::Vector V>
constexpr V& operator-=(V& a, const V& b) {
  return a = a - b;
}
template <detail::Vector V>
constexpr V& operator*=(V& v, decltype(V::x) factor) {
  return v = v * factor;
}

template <detail::FloatVector V>
constexpr float Dot(const V& a, const V& b) {
  float sum = a.x * b.x + a.y * b.y;
  if constexpr (requires { a.z; }) sum += a.z * b.z;
  if constexpr (requires { a.w; }) sum += a.w * b.w;
  return sum;
}
constexpr Vector3f Cross(const Vector3f& a, const Vector3f& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

float Length(const Vector2f& v);
float Length(const Vector3f& v);
float Length(const Vector4f& v);
/// A zero vector stays zero.
template <detail::FloatVector V>
V Normalized(const V& v) {
  const float length = Length(v);
  return length > 0 ? v / length : v;
}

/// Turns counter-clockwise when `axis` points at the viewer of a right-handed space.
Quaternionf AxisAngle(const Vector3f& axis, float radians);
/// A zero quaternion becomes no rotation.
Quaternionf Normalized(const Quaternionf& q);
constexpr Quaternionf Inverse(const Quaternionf& q) { return {-q.x, -q.y, -q.z, q.w}; }

/// The rotation `first`, and then `second`.
constexpr Quaternionf operator*(const Quaternionf& first, const Quaternionf& second) {
  const Vector3f a = {first.x, first.y, first.z};
  const Vector3f b = {second.x, second.y, second.z};
  const Vector3f v = a * second.w + b * first.w + Cross(b, a);
  return {v.x, v.y, v.z, first.w * second.w - Dot(a, b)};
}
constexpr Vector3f operator*(const Vector3f& v, const Quaternionf& rotation) {
  const Vector3f axis = {rotation.x, rotation.y, rotation.z};
  const Vector3f twice = Cross(axis, v) * 2;
  return v + twice * rotation.w + Cross(axis, twice);
}

inline Matrix4x4 operator*(const Matrix4x4& first, const Matrix4x4& second) {
  return detail::Multiply(first, second);
}
constexpr Vector4f operator*(const Vector4f& v, const Matrix4x4& matrix) {
  const auto column = [&](int i) {
    return Dot(v, Vector4f{matrix.m[i], matrix.m[4 + i], matrix.m[8 + i], matrix.m[12 + i]});
  };
  return {column(0), column(1), column(2), column(3)};
}
/// Transforms a point, so the translation applies.
constexpr Vector3f operator*(const Vector3f& point, const Matrix4x4& matrix) {
  const Vector4f moved = Vector4f{point.x, point.y, point.z, 1} * matrix;
  return {moved.x, moved.y, moved.z};
}

/// Scales, rotates and moves, and then applies `parent`.
inline Matrix4x4 Compose(const Vector3f& scale, const Quaternionf& rotation,
                         const Vector3f& position, const Matrix4x4& parent = {}) {
  Matrix4x4 matrix;
  detail::Compose(scale, rotation, position, parent, matrix);
  return matrix;
}

struct Decomposition {
  Vector3f scale;
  Quaternionf rotation;
  Vector3f position;
};

/// Undoes `Compose`, dropping any shear. A mirrored matrix gets a negative `scale.x`.
Decomposition Decompose(const Matrix4x4& matrix);
/// The inverse of a matrix without projection, or nothing when it flattens space.
std::optional<Matrix4x4> Inverse(const Matrix4x4& matrix);

}  // namespace warren
