#include "entities/mesh_colliders.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "warren/field_access.h"
#include "warren/math.h"
#include "warren/platform/path.h"

namespace warren::authoring {
namespace {

/// Whether every vertex is as good as in one plane.
bool IsFlat(const CollisionMesh& mesh) {
  const std::vector<float>& numbers = mesh.vertices;
  const auto farthest = [&](const auto& distance) {
    Vector3f best = {};
    for (std::size_t i = 0; i < numbers.size(); i += 3) {
      const Vector3f each = {numbers[i] - numbers[0], numbers[i + 1] - numbers[1],
                             numbers[i + 2] - numbers[2]};
      if (distance(each) > distance(best)) best = each;
    }
    return best;
  };
  const Vector3f along = farthest([](const Vector3f& v) { return Length(v); });
  const Vector3f across =
      farthest([&](const Vector3f& v) { return Length(Cross(Normalized(along), v)); });
  const Vector3f normal = Normalized(Cross(Normalized(along), across));
  const auto height = [&](const Vector3f& v) { return std::abs(Dot(normal, v)); };
  return height(farthest(height)) <= Length(along) * 1e-5F;
}

}  // namespace

std::vector<SharedMesh> MeshColliders::Collect(const FlatTree& tree) {
  std::unordered_set<const Revision*> seen;
  std::map<std::string_view, SharedMesh> by_name;
  for (const FlatTree::Entry& entry : tree.Entries()) {
    if (entry.draft == nullptr) continue;
    for (const Draft::Component& each : entry.draft->components) {
      if (each.revision == nullptr || each.type->full_name != "warren.MeshCollider" ||
          !seen.insert(each.revision).second)
        continue;
      if (const auto mesh = MeshOf(*each.revision)) by_name[mesh->name] = {mesh};
    }
  }
  std::vector<SharedMesh> meshes;
  for (const auto& [name, mesh] : by_name) meshes.push_back(mesh);
  return meshes;
}

std::shared_ptr<const CollisionMesh> MeshColliders::MeshOf(const Revision& collider) {
  const Value value = history_.Evaluate(collider);
  const auto model = std::get<std::string>(*GetField(value, "szCollisionModel"));
  const auto part = std::get<std::string>(*GetField(value, "szMeshName"));
  // What is not a file's name is that of a mesh which the game makes.
  if (platform::Path(model).Extension().empty()) return nullptr;
  ledger_.Use(topic::Model(model));
  const auto [entry, added] = loaded_.try_emplace(CollisionMesh::NameOf(model, part));
  if (added) entry->second = Load(model, part);
  const Loaded& loaded = entry->second;
  const auto refuse = [&](const char* field, std::string_view why) {
    const std::vector<Place> places = history_.Trace(collider)[field].places;
    reporter_.Error(code::kModel, places.empty() ? collider.piece->place : places.back(),
                    Cat("cannot use the model ", Quote(model), ": ", why));
    return nullptr;
  };
  if (loaded.mesh == nullptr)
    return refuse(loaded.misnamed ? "szMeshName" : "szCollisionModel", loaded.fault);
  if (loaded.flat && std::get<bool>(*GetField(value, "bConvex"))) {
    return refuse("bConvex", "it is flat, and so has no hull; clear bConvex");
  }
  return loaded.mesh;
}

MeshColliders::Loaded MeshColliders::Load(const std::string& model, const std::string& part) {
  const Geometry& geometry = models_.GeometryOf(model, ledger_);
  if (!geometry.fault.empty()) return {.fault = geometry.fault};
  if (!part.empty() && !std::ranges::binary_search(geometry.names, part)) {
    const std::vector<std::string_view> names(geometry.names.begin(), geometry.names.end());
    return {
        .fault = Cat("its default scene has no node or mesh ", Quote(part),
                     names.empty() ? "; leave szMeshName out" : "; name " + QuoteChoices(names)),
        .misnamed = true};
  }
  Geometry::Part found = geometry.extract(part);
  if (!found.fault.empty()) return {.fault = found.fault};
  if (found.mesh.indices.empty()) {
    return {.fault = Cat(part.empty() ? "its default scene" : Quote(part),
                         " has no triangles; name one that has"),
            .misnamed = !part.empty()};
  }
  found.mesh.name = CollisionMesh::NameOf(model, part);
  const bool flat = IsFlat(found.mesh);
  return {.mesh = std::make_shared<const CollisionMesh>(std::move(found.mesh)), .flat = flat};
}

}  // namespace warren::authoring
