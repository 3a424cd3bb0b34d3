#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warren {

/// The triangles that a `MeshCollider` names.
struct CollisionMesh {
  static constexpr std::size_t kMaxTriangles = 2'000'000;

  /// The name of a model, or of a part of one.
  static std::string NameOf(std::string_view model, std::string_view part) {
    return std::string(model).append(part.empty() ? "" : "#").append(part);
  }

  std::string name = {};
  /// x, y and z of each vertex.
  std::vector<float> vertices = {};
  /// Three vertices for each triangle.
  std::vector<std::uint32_t> indices = {};

  friend bool operator==(const CollisionMesh&, const CollisionMesh&) = default;
};

/// Templates that use one mesh share it. It is never null, and compares by value.
struct SharedMesh {
  std::shared_ptr<const CollisionMesh> mesh;

  friend bool operator==(const SharedMesh& a, const SharedMesh& b) {
    return a.mesh == b.mesh || *a.mesh == *b.mesh;
  }
};

}  // namespace warren
