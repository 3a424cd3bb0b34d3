#pragma once

#include <array>

#include "models/skeleton.h"

namespace warren::authoring {

/// An affine transform as glTF stores it: each four numbers are the image of an axis, and the last
/// four are the translation.
using Matrix = std::array<double, 16>;

Matrix PoseToMatrix(const Joint& joint);

/// `inner`, then `outer`.
Matrix Combine(const Matrix& inner, const Matrix& outer);

/// Sets the joint's position, rotation and scale. Shear is lost. Each number must fit a float.
/// False when the scale is too large to work out.
bool SetPose(const Matrix& matrix, Joint& joint);

}  // namespace warren::authoring
