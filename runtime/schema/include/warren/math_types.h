#pragma once

#include <cstdint>

// The C++ side of warren/math.proto. <warren/math.h> has the operators.
namespace warren {

struct Vector2f {
  float x = 0;
  float y = 0;

  friend constexpr bool operator==(const Vector2f&, const Vector2f&) = default;
};

struct Vector2i {
  std::int32_t x = 0;
  std::int32_t y = 0;

  friend constexpr bool operator==(const Vector2i&, const Vector2i&) = default;
};

struct Vector3f {
  float x = 0;
  float y = 0;
  float z = 0;

  friend constexpr bool operator==(const Vector3f&, const Vector3f&) = default;
};

struct Vector4f {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 0;

  friend constexpr bool operator==(const Vector4f&, const Vector4f&) = default;
};

/// A rotation, when its length is 1.
struct Quaternionf {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;

  friend constexpr bool operator==(const Quaternionf&, const Quaternionf&) = default;
};

struct Color {
  float r = 0;
  float g = 0;
  float b = 0;
  float a = 1;

  friend constexpr bool operator==(const Color&, const Color&) = default;
};

/// Row-major, for row vectors: `local * parent`, with the translation in `m[12]` to `m[14]`.
struct Matrix4x4 {
  float m[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

  /// Becomes the rotation, with no translation.
  constexpr Matrix4x4& operator=(const Quaternionf& q) {
    const float x2 = q.x + q.x;
    const float y2 = q.y + q.y;
    const float z2 = q.z + q.z;
    m[0] = 1 - q.y * y2 - q.z * z2;
    m[1] = q.x * y2 + q.w * z2;
    m[2] = q.x * z2 - q.w * y2;
    m[4] = q.x * y2 - q.w * z2;
    m[5] = 1 - q.x * x2 - q.z * z2;
    m[6] = q.y * z2 + q.w * x2;
    m[8] = q.x * z2 + q.w * y2;
    m[9] = q.y * z2 - q.w * x2;
    m[10] = 1 - q.x * x2 - q.y * y2;
    m[3] = m[7] = m[11] = m[12] = m[13] = m[14] = 0;
    m[15] = 1;
    return *this;
  }

  /// Adds to the translation.
  constexpr void Translate(float x, float y, float z) {
    m[12] += x;
    m[13] += y;
    m[14] += z;
  }

  constexpr Vector3f Position() const { return {m[12], m[13], m[14]}; }

  friend constexpr bool operator==(const Matrix4x4&, const Matrix4x4&) = default;
};

}  // namespace warren
