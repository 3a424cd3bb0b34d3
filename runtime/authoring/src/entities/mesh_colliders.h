#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "entities/flat_tree.h"
#include "models/skeletons.h"
#include "values/history.h"

namespace warren::authoring {

/// Reads and checks the meshes that `MeshCollider`s name.
class MeshColliders {
 public:
  MeshColliders(Skeletons& models, History& history, Reporter& reporter, Ledger& ledger)
      : models_(models), history_(history), reporter_(reporter), ledger_(ledger) {}

  /// Those of one template, in order of name.
  std::vector<SharedMesh> Collect(const FlatTree& tree);

 private:
  struct Loaded {
    std::shared_ptr<const CollisionMesh> mesh = {};
    std::string fault = {};
    /// Whether the fault is that the model has no such part.
    bool misnamed = false;
    bool flat = false;
  };

  /// Null after an error, or if it names no model.
  std::shared_ptr<const CollisionMesh> MeshOf(const Revision& collider);
  Loaded Load(const std::string& model, const std::string& part);

  Skeletons& models_;
  History& history_;
  Reporter& reporter_;
  Ledger& ledger_;
  /// By the mesh's name.
  std::unordered_map<std::string, Loaded> loaded_;
};

}  // namespace warren::authoring
