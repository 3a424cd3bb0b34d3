#include "models/pose.h"

#include <cmath>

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

void SetPose(const Matrix& matrix, Joint& joint) {
  const Matrix& m = matrix;
  const double determinant = m[0] * (m[5] * m[10] - m[6] * m[9]) -
                             m[1] * (m[4] * m[10] - m[6] * m[8]) +
                             m[2] * (m[4] * m[9] - m[5] * m[8]);
  std::array<std::array<double, 3>, 3> a = {};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    joint.position[axis] = m[12 + axis];
    double scale = std::hypot(m[4 * axis], m[4 * axis + 1], m[4 * axis + 2]);
    if (axis == 0 && determinant < 0) scale = -scale;
    joint.scale[axis] = scale;
    a[axis][axis] = 1;
    for (std::size_t i = 0; i < 3 && scale != 0; ++i) a[axis][i] = m[4 * axis + i] / scale;
  }
  // Each row is the quaternion times four times one of its own components. The row whose component
  // is largest loses the least precision.
  const std::array<std::array<double, 4>, 4> rows = {{
      {1 + a[0][0] - a[1][1] - a[2][2], a[0][1] + a[1][0], a[0][2] + a[2][0], a[1][2] - a[2][1]},
      {a[0][1] + a[1][0], 1 - a[0][0] + a[1][1] - a[2][2], a[1][2] + a[2][1], a[2][0] - a[0][2]},
      {a[0][2] + a[2][0], a[1][2] + a[2][1], 1 - a[0][0] - a[1][1] + a[2][2], a[0][1] - a[1][0]},
      {a[1][2] - a[2][1], a[2][0] - a[0][2], a[0][1] - a[1][0], 1 + a[0][0] + a[1][1] + a[2][2]},
  }};
  std::size_t best = 3;
  for (std::size_t i = 0; i < 3; ++i) {
    if (rows[i][i] > rows[best][best]) best = i;
  }
  const auto [x, y, z, w] = rows[best];
  const double length = std::copysign(std::sqrt(x * x + y * y + z * z + w * w), w);
  joint.rotation = {x / length, y / length, z / length, w / length};
}

}  // namespace warren::authoring
