#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace warren::authoring {

/// A joint in its rest pose, relative to its parent joint or else to the model.
struct Joint {
  std::string name = {};
  /// The index of an earlier joint of the skeleton.
  std::optional<std::size_t> parent = {};
  /// Its place among the joints of the largest skin that lists it.
  std::size_t index = 0;
  std::array<double, 3> position = {0, 0, 0};
  /// x, y, z, w.
  std::array<double, 4> rotation = {0, 0, 0, 1};
  std::array<double, 3> scale = {1, 1, 1};
};

/// A model's joints, depth first, or why it has none.
struct Skeleton {
  std::vector<Joint> joints = {};
  /// Empty unless the model is missing or broken.
  std::string fault = {};
  /// Whether the model has joints, but none in its default scene.
  bool all_hidden = false;
};

}  // namespace warren::authoring
