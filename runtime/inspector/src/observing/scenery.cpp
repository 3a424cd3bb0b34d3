#include "observing/scenery.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <unordered_map>

#include "tree_walk.h"
#include "warren/components.warren.h"
#include "warren/field_access.h"
#include "warren/fields.h"
#include "warren/introspection.h"
#include "warren/math.h"
#include "warren/placement.h"
#include "warren/schema.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

/// A collider is read through its reflection table, so that a game without physics need not link
/// it.
class Collider {
 public:
  Collider(const World& world, Entity entity, const TypeInfo* type)
      : view_(type != nullptr && world.IsEnabled(entity, *type) ? world.Get(entity, *type)
                                                                : ConstView()) {}

  explicit operator bool() const { return view_.data != nullptr; }

  /// `T` is the field's own type. It is zero if there is no such field.
  template <class T>
  T Get(std::string_view name) const {
    const FieldInfo* field = Find(name);
    return field != nullptr ? *static_cast<const T*>(ValueAddress(view_, *field)) : T();
  }
  std::string MeshName() const {
    return CollisionMesh::NameOf(std::get<std::string>(*GetField(view_, "szCollisionModel")),
                                 std::get<std::string>(*GetField(view_, "szMeshName")));
  }
  std::span<const float> Heights() const {
    const FieldInfo& field = *Find("heights");
    const std::size_t count = CountValues(view_, field);
    return {count != 0 ? static_cast<const float*>(ElementAddress(view_, field, 0)) : nullptr,
            count};
  }

 private:
  const FieldInfo* Find(std::string_view name) const {
    const auto field = std::ranges::find(view_.type->fields, name, &FieldInfo::name);
    return field != view_.type->fields.end() ? &*field : nullptr;
  }

  ConstView view_;
};

const TypeInfo* ColliderType(const World& world, std::string_view shape) {
  return world.GetSchema().Find(TypeIdOf(Cat("warren.", shape, "Collider")));
}

class Painter {
 public:
  explicit Painter(const World& world) : world_(world) {
    for (const TypeInfo* type : world.GetSchema().Types()) {
      const auto is_link = [](const FieldInfo& field) { return field.link != LinkRule::kNone; };
      if (type->kind == TypeKind::kComponent && HasField(*type, is_link)) linking_.push_back(type);
    }
  }

  Scenery Run() && {
    // By depth, the space that an entity's children are in.
    std::vector<Matrix4x4> spaces;
    Walk(world_, world_.Root(), [&](Entity entity, std::size_t depth) {
      spaces.resize(depth);
      const Matrix4x4 outer = depth != 0 ? spaces.back() : Matrix4x4();
      const auto* stored = Enabled<MatrixComponent>(world_, entity);
      const auto* transform = Enabled<TransformComponent>(world_, entity);
      Matrix4x4 matrix = stored != nullptr ? stored->matrix : outer;
      if (transform != nullptr) {
        const auto* scale = Enabled<ScaleComponent>(world_, entity);
        matrix = Compose((scale != nullptr ? *scale : ScaleComponent()).scale, transform->rotation,
                         transform->position, transform->bInheritFromParent ? outer : Matrix4x4());
      }
      spaces.push_back(stored != nullptr ? matrix : outer);
      if (stored != nullptr || transform != nullptr) Paint(entity, matrix, outer);
      return true;
    });
    if (!linking_.empty()) PaintLinks();
    return std::move(scenery_);
  }

 private:
  void Paint(Entity entity, const Matrix4x4& matrix, const Matrix4x4& outer) {
    if (!std::ranges::all_of(matrix.m, [](float x) { return std::isfinite(x); })) return;
    if (scenery_.entities.size() == Scenery::kMostEntities) {
      scenery_.truncated = true;
      return;
    }
    scenery_.entities.push_back(entity);
    const Vector3f place = places_.emplace_back(Vector3f() * matrix);
    const std::size_t before = scenery_.solids.size();
    PaintColliders(entity, matrix);
    const bool is_bone = world_.Has<BoneComponent>(entity);
    if (is_bone && world_.Has<BoneComponent>(world_.Parent(entity)))
      AddLine(Scenery::Line::kBone, Vector3f() * outer, place);
    if (scenery_.solids.size() == before)
      AddSolid(is_bone ? Scenery::kJoint : Scenery::kMarker, false, matrix);
  }

  void PaintColliders(Entity entity, const Matrix4x4& matrix) {
    const auto add = [&](const Collider& collider, std::size_t solid, const Vector3f& scale,
                         float lift = 0) {
      const Vector3f centre = collider.Get<Vector3f>("vCenter") + Vector3f{0, lift, 0};
      AddSolid(solid, collider.Get<bool>("bIsTrigger"), Compose(scale, {}, centre, matrix));
    };
    if (const Collider box(world_, entity, box_); box)
      add(box, Scenery::kBox, box.Get<Vector3f>("vExtents"));
    for (const TypeInfo* type : {sphere_, capsule_, cylinder_, cone_}) {
      const Collider round(world_, entity, type);
      if (!round) continue;
      const auto radius = round.Get<float>("fRadius");
      const float half = round.Get<float>("fHeight") / 2;
      if (type != sphere_)
        add(round, type == cone_ ? Scenery::kCone : Scenery::kCylinder, {radius, half, radius});
      if (type == sphere_ || type == capsule_)
        add(round, Scenery::kSphere, {radius, radius, radius}, half);
      if (type == capsule_) add(round, Scenery::kSphere, {radius, radius, radius}, -half);
    }
    if (const Collider mesh(world_, entity, mesh_); mesh) {
      const auto scale = mesh.Get<float>("fMeshScale");
      const std::string name = mesh.MeshName();
      const std::shared_ptr<const CollisionMesh> found = FindMesh(world_, name);
      if (found)
        add(mesh, MeshNumber(Cat(name, " ", found->indices.size()), entity), {scale, scale, scale});
    } else if (const Collider field(world_, entity, field_); field) {
      const std::span<const float> heights = field.Heights();
      const std::string_view bytes(reinterpret_cast<const char*>(heights.data()),
                                   heights.size_bytes());
      const std::string key =
          Cat(std::hash<std::string_view>()(bytes), " ", field.Get<std::uint32_t>("uColumns"));
      add(field, MeshNumber(key, entity),
          {field.Get<float>("fColumnScale"), field.Get<float>("fHeightScale"),
           field.Get<float>("fRowScale")});
    }
  }

  std::size_t MeshNumber(const std::string& key, Entity entity) {
    const auto [known, is_new] = meshes_.try_emplace(key, scenery_.meshes.size());
    if (is_new) scenery_.meshes.push_back({key, entity});
    return Scenery::kMesh + known->second;
  }

  void PaintLinks() {
    std::unordered_map<Entity, std::size_t> indices;
    const auto link = [&](std::size_t from, Entity target) {
      for (std::size_t i = indices.size(); i < places_.size(); ++i)
        indices[scenery_.entities[i]] = i;
      if (const auto to = indices.find(target); to != indices.end())
        AddLine(Scenery::Line::kLink, places_[from], places_[to->second]);
    };
    for (std::size_t from = 0; from < places_.size(); ++from) {
      for (const TypeInfo* type : linking_) {
        const Entity entity = scenery_.entities[from];
        for (std::size_t i = 0; world_.Get(entity, *type, i).data != nullptr; ++i) {
          Value value(world_.Get(entity, *type, i));
          ForEachReference(value, [&](const FieldInfo& field, Entity& target) {
            if (field.link != LinkRule::kNone) link(from, target);
          });
        }
      }
    }
  }

  void AddSolid(std::size_t solid, bool trigger, const Matrix4x4& matrix) {
    const auto& m = matrix.m;
    scenery_.solids.insert(scenery_.solids.end(),
                           {static_cast<float>(solid), trigger ? 1.0F : 0.0F,
                            static_cast<float>(scenery_.entities.size() - 1), m[0], m[1], m[2],
                            m[4], m[5], m[6], m[8], m[9], m[10], m[12], m[13], m[14]});
  }
  void AddLine(Scenery::Line line, const Vector3f& a, const Vector3f& b) {
    scenery_.lines.insert(scenery_.lines.end(),
                          {static_cast<float>(line), a.x, a.y, a.z, b.x, b.y, b.z});
  }

  const World& world_;
  const TypeInfo* box_ = ColliderType(world_, "Box");
  const TypeInfo* sphere_ = ColliderType(world_, "Sphere");
  const TypeInfo* capsule_ = ColliderType(world_, "Capsule");
  const TypeInfo* cylinder_ = ColliderType(world_, "Cylinder");
  const TypeInfo* cone_ = ColliderType(world_, "Cone");
  const TypeInfo* mesh_ = ColliderType(world_, "Mesh");
  const TypeInfo* field_ = ColliderType(world_, "HeightField");
  std::vector<const TypeInfo*> linking_;
  Scenery scenery_;
  std::vector<Vector3f> places_;
  std::map<std::string, std::size_t> meshes_;
};

}  // namespace

Scenery Scenery::Of(const World& world) { return Painter(world).Run(); }

std::vector<float> Scenery::TrianglesOf(const World& world, Entity entity) {
  std::vector<float> corners;
  if (const Collider collider(world, entity, ColliderType(world, "Mesh")); collider) {
    const std::shared_ptr<const CollisionMesh> mesh = FindMesh(world, collider.MeshName());
    for (std::size_t i = 0; mesh && i < mesh->indices.size(); ++i) {
      const float* vertex = &mesh->vertices[std::size_t{3} * mesh->indices[i]];
      corners.insert(corners.end(), vertex, vertex + 3);
    }
  } else if (const Collider field(world, entity, ColliderType(world, "HeightField")); field) {
    const std::span<const float> heights = field.Heights();
    const std::size_t columns = std::max(field.Get<std::uint32_t>("uColumns"), 2U);
    const std::size_t rows = heights.size() / columns;
    for (std::size_t cell = 0; cell + columns < rows * columns; ++cell) {
      if (cell % columns == columns - 1) continue;
      for (const std::size_t at :
           {cell, cell + columns, cell + 1, cell + 1, cell + columns, cell + columns + 1}) {
        const std::size_t row = at / columns;
        corners.insert(corners.end(),
                       {static_cast<float>(at % columns) - static_cast<float>(columns - 1) / 2,
                        heights[at], static_cast<float>(row) - static_cast<float>(rows - 1) / 2});
      }
    }
  }
  return corners;
}

}  // namespace warren::inspector
