#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>

#include "body_spec.h"

namespace warren::physics {

/// A world's meshes and height fields, each checked and built once.
class FormLibrary {
 public:
  /// A form, or what is wrong with its collider.
  struct Found {
    std::shared_ptr<const Form> form = {};
    std::string problem = {};
  };

  explicit FormLibrary(const World& world) : world_(world) {}

  Status Add(CollisionMesh mesh);
  /// Whether a name may have come to mean another mesh since the last call.
  bool TakeChanged();

  const Found& Of(const MeshCollider& collider);
  Found Of(const HeightFieldCollider& collider);

 private:
  struct Built {
    std::shared_ptr<const CollisionMesh> mesh;
    Found found;
  };

  const World& world_;
  std::unordered_map<std::string, std::shared_ptr<const CollisionMesh>> added_;
  /// By name, and whether it is a hull.
  std::map<std::pair<std::string, bool>, Built> meshes_;
  /// By digest.
  std::unordered_map<std::uint64_t, std::weak_ptr<const Form>> fields_;
  std::size_t fields_when_pruned_ = 0;
  std::size_t revision_ = 0;
  bool added_since_ = false;
};

}  // namespace warren::physics
