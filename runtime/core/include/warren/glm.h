#pragma once

// Conversions to and from glm, for projects that use it. Nothing else in Warren includes this.

#include <cstring>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "warren/math_types.h"

namespace warren {

inline glm::vec2 ToGlm(const Vector2f& v) { return {v.x, v.y}; }
inline glm::ivec2 ToGlm(const Vector2i& v) { return {v.x, v.y}; }
inline glm::vec3 ToGlm(const Vector3f& v) { return {v.x, v.y, v.z}; }
inline glm::vec4 ToGlm(const Vector4f& v) { return {v.x, v.y, v.z, v.w}; }
inline glm::quat ToGlm(const Quaternionf& q) { return glm::quat(q.w, glm::vec3(q.x, q.y, q.z)); }
/// The same transform: Warren's `local * parent` is glm's `parent * local`.
inline glm::mat4 ToGlm(const Matrix4x4& matrix) { return glm::make_mat4(matrix.m); }

inline Vector2f FromGlm(const glm::vec2& v) { return {v.x, v.y}; }
inline Vector2i FromGlm(const glm::ivec2& v) { return {v.x, v.y}; }
inline Vector3f FromGlm(const glm::vec3& v) { return {v.x, v.y, v.z}; }
inline Vector4f FromGlm(const glm::vec4& v) { return {v.x, v.y, v.z, v.w}; }
inline Quaternionf FromGlm(const glm::quat& q) { return {q.x, q.y, q.z, q.w}; }
inline Matrix4x4 FromGlm(const glm::mat4& matrix) {
  Matrix4x4 converted;
  std::memcpy(converted.m, glm::value_ptr(matrix), sizeof(converted.m));
  return converted;
}

}  // namespace warren
