#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "warren/world.h"

namespace warren::inspector {

/// What there is to draw of a world, from its transforms as they are now.
struct Scenery {
  static constexpr std::size_t kMostEntities = 200'000;
  /// Each is of radius or half size 1, along y. `kMesh + i` is `meshes[i]`.
  enum Solid : std::uint8_t { kMarker, kJoint, kBox, kSphere, kCylinder, kCone, kMesh };
  enum class Line : std::uint8_t { kBone, kLink };
  struct Mesh {
    /// The same for the same triangles.
    std::string key;
    /// One that has it.
    Entity entity;
  };

  static Scenery Of(const World& world);
  /// Nine numbers for each triangle of the entity's mesh or height field.
  static std::vector<float> TrianglesOf(const World& world, Entity entity);

  std::vector<Entity> entities;
  /// For each: its `Solid`, whether it is a trigger, its place in `entities`, and the first three
  /// columns of its matrix's rows.
  std::vector<float> solids;
  /// For each: its `Line`, and its two ends.
  std::vector<float> lines;
  std::vector<Mesh> meshes;
  /// Whether there were more entities than are drawn.
  bool truncated = false;
};

}  // namespace warren::inspector
