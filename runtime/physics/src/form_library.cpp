#include "form_library.h"

#include <algorithm>

#include "engine.h"
#include "faults.h"
#include "warren/errors.h"
#include "warren/introspection.h"

namespace warren::physics {
namespace {

bool AllWithin(std::span<const float> numbers, float limit) {
  return std::ranges::all_of(numbers, [&](float each) { return Within(each, -limit, limit); });
}

/// Null when there is none.
const char* ProblemWithMesh(const CollisionMesh& mesh) {
  if (mesh.vertices.size() % 3 != 0 || mesh.indices.size() % 3 != 0 || mesh.indices.empty() ||
      mesh.indices.size() / 3 > CollisionMesh::kMaxTriangles) {
    return "needs three numbers for each vertex, and three vertices for each of 1 to 2000000 "
           "triangles";
  }
  if (*std::ranges::max_element(mesh.indices) >= mesh.vertices.size() / 3) {
    return "has a triangle with a vertex that does not exist";
  }
  return AllWithin(mesh.vertices, kMaxDistance) ? nullptr
                                                : "has a vertex that is not a number or past 1e9";
}

FormLibrary::Found Build(const std::string& name, const std::shared_ptr<const CollisionMesh>& mesh,
                         bool convex) {
  const auto refuse = [&](std::string_view why) {
    return FormLibrary::Found{
        .problem = Cat("names the mesh '", name, "', which ", why, ". Its body is left out")};
  };
  if (mesh == nullptr) {
    return refuse("this world lacks; name it in a template, or give it to AddCollisionMesh");
  }
  if (const char* problem = ProblemWithMesh(*mesh)) return refuse(problem);
  const std::shared_ptr<Form> form = convex ? MakeHull(*mesh) : MakeTriangles(mesh);
  if (form == nullptr) return refuse("is flat, and so has no hull; clear bConvex");
  form->digest =
      Digest().AddAll<float>(mesh->vertices).AddAll<std::uint32_t>(mesh->indices).Value();
  return {form};
}

}  // namespace

Status FormLibrary::Add(CollisionMesh mesh) {
  if (const char* problem = mesh.name.empty() ? "needs a name" : ProblemWithMesh(mesh)) {
    return Error(Code::kBadMesh, "the mesh '", mesh.name, "' ", problem);
  }
  const std::string name = mesh.name;
  added_[name] = std::make_shared<const CollisionMesh>(std::move(mesh));
  added_since_ = true;
  return {};
}

bool FormLibrary::TakeChanged() {
  const bool reloaded = std::exchange(revision_, TemplateRevision(world_)) != revision_;
  return (std::exchange(added_since_, false) || reloaded) && !meshes_.empty();
}

const FormLibrary::Found& FormLibrary::Of(const MeshCollider& collider) {
  const auto text = [](std::span<const char> field) {
    return std::string_view(field.begin(), std::ranges::find(field, '\0'));
  };
  const std::string name =
      CollisionMesh::NameOf(text(collider.szCollisionModel), text(collider.szMeshName));
  const auto added = added_.find(name);
  const auto mesh = added != added_.end() ? added->second : FindMesh(world_, name);
  const auto [entry, is_new] = meshes_.try_emplace({name, collider.bConvex});
  Built& built = entry->second;
  if (is_new || built.mesh != mesh) built = {mesh, Build(name, mesh, collider.bConvex)};
  return built.found;
}

FormLibrary::Found FormLibrary::Of(const HeightFieldCollider& collider) {
  const std::vector<float>& heights = collider.heights;
  const std::size_t columns = collider.uColumns;
  if (columns < 2 || heights.size() % columns != 0 || heights.size() / columns < 2) {
    return {.problem =
                Cat("has ", heights.size(), " heights, so its body is left out; give two or ",
                    "more whole rows of uColumns, which is ", columns)};
  }
  const std::uint64_t digest = Digest().AddAll<float>(heights).Add(collider.uColumns).Value();
  if (fields_.size() > 2 * fields_when_pruned_) {
    std::erase_if(fields_, [](const auto& each) { return each.second.expired(); });
    fields_when_pruned_ = fields_.size();
  }
  if (const auto kept = fields_[digest].lock()) return {kept};
  if (!AllWithin(heights, kMaxDistance)) {
    return {.problem = "has a height that is not a number or past 1e9, so its body is left out"};
  }
  const std::shared_ptr<Form> form = MakeHeightField(heights, columns);
  form->digest = digest;
  fields_[digest] = form;
  return {form};
}

}  // namespace warren::physics
