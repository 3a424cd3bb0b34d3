#include "models/pose.h"

#include <algorithm>
#include <cmath>

#include "warren/math.h"

namespace warren::authoring {

Matrix PoseToMatrix(const Joint& joint) {
  const auto [x, y, z, w] = joint.rotation;
  const std::array<std::array<double, 3>, 3> axes = {{
      {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
      {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
      {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)},
  }};
  Matrix matrix = {};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < 3; ++i) matrix[4 * axis + i] = axes[axis][i] * joint.scale[axis];
    matrix[12 + axis] = joint.position[axis];
  }
  matrix[15] = 1;
  return matrix;
}

Matrix Combine(const Matrix& inner, const Matrix& outer) {
  Matrix product = {};
  for (std::size_t row = 0; row < 4; ++row) {
    for (std::size_t column = 0; column < 4; ++column) {
      for (std::size_t k = 0; k < 4; ++k) {
        product[4 * row + column] += inner[4 * row + k] * outer[4 * k + column];
      }
    }
  }
  return product;
}

bool SetPose(const Matrix& matrix, Joint& joint) {
  Matrix4x4 rounded;
  std::copy(matrix.begin(), matrix.end(), rounded.m);
  const auto [scale, turn, position] = Decompose(rounded);
  joint.position = {position.x, position.y, position.z};
  joint.scale = {scale.x, scale.y, scale.z};
  // Of the two quaternions of a rotation, this is the one that exporters write.
  const double sign = std::copysign(1.0, turn.w);
  joint.rotation = {sign * turn.x, sign * turn.y, sign * turn.z, sign * turn.w};
  return std::isfinite(Length(scale));
}

}  // namespace warren::authoring
