#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "models/gltf.h"
#include "models/gltf_buffers.h"
#include "text.h"

namespace warren::authoring {
namespace {

enum Mode { kTriangles = 4, kStrip, kFan };

/// The numbers that may be read for one part, which a small file could otherwise make endless.
constexpr std::size_t kMostNumbers = 100 * CollisionMesh::kMaxTriangles;

/// Collects the triangles of one part.
class PartBuilder {
 public:
  PartBuilder(const json& model, const GltfBuffers& buffers) : model_(model), buffers_(buffers) {}

  void Add(const json& node, const Matrix& matrix) {
    if (MemberOf(node, "mesh").is_null()) return;
    if (MemberOf(node, "extensions").contains("EXT_mesh_gpu_instancing")) {
      throw GltfFault("it uses GPU instancing, which a collider must not");
    }
    // glTF has a skinned mesh ignore the transform of its node.
    matrix_ = MemberOf(node, "skin").is_null() ? matrix : PoseToMatrix({});
    for (const json& each :
         ListOf(ElementOf(model_, "meshes", MemberOf(node, "mesh")), "primitives")) {
      AddPrimitive(each);
    }
  }

  CollisionMesh mesh;

 private:
  void AddPrimitive(const json& primitive) {
    const json& given = MemberOf(primitive, "mode");
    const std::size_t mode =
        given.is_null() ? std::size_t{kTriangles} : IndexBelow(given, kFan + 1);
    if (mode == kNone) throw GltfFault("a mesh has an unknown mode");
    const json& position = MemberOf(MemberOf(primitive, "attributes"), "POSITION");
    if (mode < kTriangles || position.is_null()) return;
    positions_ = buffers_.Read(model_, position, 3);
    kept_.assign(positions_.size() / 3, kNone);
    const json& indexed = MemberOf(primitive, "indices");
    indices_ = indexed.is_null() ? std::vector<double>() : buffers_.Read(model_, indexed, 1);
    const std::size_t count = indexed.is_null() ? kept_.size() : indices_.size();
    if (mode == kTriangles && count % 3 != 0)
      throw GltfFault("a mesh ends in a part of a triangle");
    const std::size_t triangles =
        mode == kTriangles ? count / 3 : std::max<std::size_t>(count, 2) - 2;
    read_ += positions_.size() + indices_.size() + 1000;
    if (mesh.indices.size() / 3 + triangles > CollisionMesh::kMaxTriangles ||
        read_ > kMostNumbers) {
      throw GltfFault(Cat("it is larger than the ", CollisionMesh::kMaxTriangles,
                          " triangles that a collider can have"));
    }
    for (std::size_t last = 2; last < count; last += mode == kTriangles ? 3 : 1) {
      for (const std::size_t corner : {mode == kFan ? 0 : last - 2, last - 1, last})
        AddCorner(corner);
    }
  }

  void AddCorner(std::size_t corner) {
    const std::size_t vertex =
        indices_.empty() ? corner : IndexBelow(indices_[corner], kept_.size());
    if (vertex == kNone) throw GltfFault("a triangle has a vertex that does not exist");
    if (kept_[vertex] == kNone) {
      kept_[vertex] = mesh.vertices.size() / 3;
      const double* local = &positions_[3 * vertex];
      for (std::size_t i = 0; i < 3; ++i) {
        const double value = local[0] * matrix_[i] + local[1] * matrix_[4 + i] +
                             local[2] * matrix_[8 + i] + matrix_[12 + i];
        if (!(std::abs(value) <= 1e9)) throw GltfFault("a vertex is not a number, or is past 1e9");
        mesh.vertices.push_back(static_cast<float>(value));
      }
    }
    mesh.indices.push_back(static_cast<std::uint32_t>(kept_[vertex]));
  }

  const json& model_;
  const GltfBuffers& buffers_;
  std::size_t read_ = 0;

  // These last for one primitive.
  Matrix matrix_ = {};
  std::vector<double> positions_;
  std::vector<double> indices_;
  /// By vertex, its place in the mesh.
  std::vector<std::size_t> kept_;
};

/// A model's default scene.
class Scene {
 public:
  Scene(json model, GltfBuffers buffers) : model_(std::move(model)), buffers_(std::move(buffers)) {
    const std::span<const json> sources = ListOf(model_, "nodes");
    std::vector<bool> seen(sources.size());
    std::vector<Node> pending;
    const auto push = [&](std::span<const json> indices, std::size_t parent) {
      for (std::size_t i = indices.size(); i-- > 0;) {
        const json& source = ElementOf(model_, "nodes", indices[i]);
        const auto index = static_cast<std::size_t>(&source - sources.data());
        if (seen[index]) throw GltfFault("a node has two parents, or is its own ancestor");
        seen[index] = true;
        pending.push_back({&source, parent});
      }
    };
    push(Tops(), kNone);
    while (!pending.empty()) {
      Node& node = nodes_.emplace_back(pending.back());
      pending.pop_back();
      Joint parts;
      if (!ReadTransform(*node.source, parts, node.matrix))
        throw GltfFault("a node has a malformed transform");
      if (node.parent != kNone) node.matrix = Combine(node.matrix, nodes_[node.parent].matrix);
      push(ListOf(*node.source, "children"), nodes_.size() - 1);
    }
    Index();
  }

  std::vector<std::string> Names() const {
    std::set<std::string> names;
    for (const ByName* each : {&by_name_, &by_mesh_}) {
      for (const auto& [name, nodes] : *each) names.insert(name);
    }
    return {names.begin(), names.end()};
  }

  CollisionMesh Extract(const std::string& name) const {
    PartBuilder builder(model_, buffers_);
    std::size_t next = 0;
    const auto add = [&](std::size_t begin, std::size_t end) {
      for (next = std::max(next, begin); next < end; ++next)
        builder.Add(*nodes_[next].source, nodes_[next].matrix);
    };
    if (name.empty()) {
      add(0, nodes_.size());
    } else if (by_name_.contains(name)) {
      for (const std::size_t top : by_name_.at(name)) add(top, top + nodes_[top].size);
    } else if (by_mesh_.contains(name)) {
      for (const std::size_t node : by_mesh_.at(name)) add(node, node + 1);
    }
    return std::move(builder.mesh);
  }

 private:
  struct Node {
    const json* source;
    std::size_t parent;
    Matrix matrix = {};
    /// Of its subtree.
    std::size_t size = 1;
  };
  using ByName = std::map<std::string, std::vector<std::size_t>>;

  std::vector<json> Tops() const {
    if (!ListOf(model_, "scenes").empty()) {
      const json& given = MemberOf(model_, "scene");
      const auto tops =
          ListOf(ElementOf(model_, "scenes", given.is_null() ? json(0) : given), "nodes");
      return {tops.begin(), tops.end()};
    }
    std::set<json> tops;
    for (std::size_t i = 0; i < ListOf(model_, "nodes").size(); ++i) tops.emplace(i);
    for (const json& node : ListOf(model_, "nodes")) {
      for (const json& child : ListOf(node, "children")) tops.erase(child);
    }
    return {tops.begin(), tops.end()};
  }

  void Index() {
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      if (nodes_[i].parent != kNone) nodes_[nodes_[i].parent].size += nodes_[i].size;
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const auto file = [&](const json& named, ByName& index) {
        const json& name = MemberOf(named, "name");
        if (name.is_string()) index[name.get<std::string>()].push_back(i);
      };
      file(*nodes_[i].source, by_name_);
      const json& mesh = MemberOf(*nodes_[i].source, "mesh");
      if (!mesh.is_null()) file(ElementOf(model_, "meshes", mesh), by_mesh_);
    }
  }

  json model_;
  GltfBuffers buffers_;
  /// Depth first.
  std::vector<Node> nodes_;
  ByName by_name_;
  ByName by_mesh_;
};

/// Returns the fault that `work` meets, with its remedy; or nothing.
std::string Attempt(FunctionRef<std::string()> work) {
  std::string fault;
  try {
    fault = work();
  } catch (const GltfFault& error) {
    fault = error.what();
  } catch (const json::exception& error) {
    fault = Explain(error);
  }
  return fault.empty() ? fault : fault + "; export it again";
}

}  // namespace

Geometry ReadGltfGeometry(const std::string& path, const std::string& folder) {
  Geometry geometry;
  std::shared_ptr<const Scene> scene;
  geometry.fault = Attempt([&] {
    return ReadGltf(path, [&](json& model, std::string_view binary) {
      GltfBuffers buffers(model, binary, path, folder, geometry);
      scene = std::make_shared<const Scene>(std::move(model), std::move(buffers));
    });
  });
  if (scene == nullptr) return geometry;
  geometry.names = scene->Names();
  geometry.extract = [scene](const std::string& name) {
    Geometry::Part part;
    part.fault = Attempt([&] {
      part.mesh = scene->Extract(name);
      return std::string();
    });
    return part;
  };
  return geometry;
}

}  // namespace warren::authoring
