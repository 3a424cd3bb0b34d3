#include <BulletCollision/CollisionShapes/btOptimizedBvh.h>
#include <BulletCollision/CollisionShapes/btTriangleIndexVertexArray.h>

#include <algorithm>
#include <utility>

#include "bullet/forms.h"

namespace warren::physics {
namespace {

class TriangleMesh final : public Surface {
 public:
  explicit TriangleMesh(std::shared_ptr<const CollisionMesh> mesh) : mesh_(std::move(mesh)) {
    Bounds bounds = {Vertex(0), Vertex(0)};
    for (std::size_t i = 0; i < mesh_->indices.size(); ++i) {
      bounds.low.setMin(Vertex(i));
      bounds.high.setMax(Vertex(i));
    }
    low = FromBullet(bounds.low);
    high = FromBullet(bounds.high);

    btIndexedMesh view;
    view.m_numTriangles = static_cast<int>(mesh_->indices.size() / 3);
    view.m_triangleIndexBase = reinterpret_cast<const unsigned char*>(mesh_->indices.data());
    view.m_triangleIndexStride = 3 * sizeof(std::uint32_t);
    view.m_numVertices = static_cast<int>(mesh_->vertices.size() / 3);
    view.m_vertexBase = reinterpret_cast<const unsigned char*>(mesh_->vertices.data());
    view.m_vertexStride = 3 * sizeof(float);
    view.m_vertexType = PHY_FLOAT;
    btTriangleIndexVertexArray triangles;
    triangles.addIndexedMesh(view);
    tree_.build(&triangles, true, bounds.low, bounds.high);
  }

  void ForEachTriangle(const Bounds& box, const btVector3& travel,
                       FunctionRef<void(const Triangle&)> visit) const override {
    struct Visitor final : btNodeOverlapCallback {
      void processNode(int /*part*/, int triangle) override {
        const std::size_t first = 3 * static_cast<std::size_t>(triangle);
        visit({mesh->Vertex(first), mesh->Vertex(first + 1), mesh->Vertex(first + 2)});
      }
      const TriangleMesh* mesh = nullptr;
      FunctionRef<void(const Triangle&)> visit;
    } visitor;
    visitor.mesh = this;
    visitor.visit = visit;
    if (travel.length2() <= box.Half().length2()) {
      const Bounds swept = box.Swept(travel);
      tree_.reportAabbOverlappingNodex(&visitor, swept.low, swept.high);
    } else {
      // Bullet's test misses a box that the path only grazes.
      const btVector3 half = box.Grown(travel.length() * 1e-9).Half();
      tree_.reportBoxCastOverlappingNodex(&visitor, box.Middle(), box.Middle() + travel, -half,
                                          half);
    }
  }

 private:
  btVector3 Vertex(std::size_t corner) const {
    const float* vertex = &mesh_->vertices[3 * std::size_t{mesh_->indices[corner]}];
    return {vertex[0], vertex[1], vertex[2]};
  }

  std::shared_ptr<const CollisionMesh> mesh_;
  btOptimizedBvh tree_;
};

/// Bullet's own takes every cell under the bounds of a path, which for a long ray is most of them.
class HeightField final : public Surface {
 public:
  HeightField(std::span<const float> heights, std::size_t columns)
      : heights_(heights.begin(), heights.end()),
        columns_(columns),
        rows_(heights.size() / columns) {
    const auto [least, most] = std::ranges::minmax(heights);
    high = {static_cast<float>(columns_ - 1) / 2, most, static_cast<float>(rows_ - 1) / 2};
    low = {-high.x, least, -high.z};
  }

  void ForEachTriangle(const Bounds& box, const btVector3& travel,
                       FunctionRef<void(const Triangle&)> visit) const override {
    const Bounds whole = box.Swept(travel);
    const auto [first_column, end_column] =
        Cells(whole.low.x() - low.x, whole.high.x() - low.x, columns_);
    for (std::size_t column = first_column; column < end_column; ++column) {
      const double x = low.x + static_cast<double>(column);
      double first = 0;
      double last = 1;
      if (!Bounds::Narrow(x - box.high.x(), x + 1 - box.low.x(), travel.x(), first, last)) continue;
      const Bounds over = box.Moved(travel * first).Swept(travel * (last - first));
      const auto [first_row, end_row] = Cells(over.low.z() - low.z, over.high.z() - low.z, rows_);
      for (std::size_t row = first_row; row < end_row; ++row) {
        const btVector3 a = Vertex(column, row);
        const btVector3 b = Vertex(column, row + 1);
        const btVector3 c = Vertex(column + 1, row + 1);
        const btVector3 d = Vertex(column + 1, row);
        const auto [least, most] = std::minmax({a.y(), b.y(), c.y(), d.y()});
        if (least > over.high.y() || most < over.low.y()) continue;
        visit({a, b, c});
        visit({a, c, d});
      }
    }
  }

 private:
  /// The first cell that a range meets, and the one after the last, between so many vertices.
  static std::pair<std::size_t, std::size_t> Cells(double from, double to, std::size_t vertices) {
    const auto clamp = [&](double cell) {
      return static_cast<std::size_t>(std::clamp(cell, 0.0, static_cast<double>(vertices - 1)));
    };
    return {clamp(std::ceil(from) - 1), clamp(std::floor(to) + 1)};
  }
  btVector3 Vertex(std::size_t column, std::size_t row) const {
    return {low.x + static_cast<double>(column), heights_[row * columns_ + column],
            low.z + static_cast<double>(row)};
  }

  std::vector<float> heights_;
  std::size_t columns_;
  std::size_t rows_;
};

}  // namespace

std::shared_ptr<Form> MakeTriangles(std::shared_ptr<const CollisionMesh> mesh) {
  return std::make_shared<TriangleMesh>(std::move(mesh));
}

std::shared_ptr<Form> MakeHeightField(std::span<const float> heights, std::size_t columns) {
  return std::make_shared<HeightField>(heights, columns);
}

}  // namespace warren::physics
