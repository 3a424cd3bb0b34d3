#include <LinearMath/btConvexHullComputer.h>

#include <algorithm>
#include <map>
#include <set>

#include "bullet/forms.h"
#include "warren/portable_math.h"

namespace warren::physics {
namespace {

using Edge = btConvexHullComputer::Edge;

/// A face as Bullet found it. Its rounding splits a flat side that lies askew into several.
struct Facet {
  std::vector<const Edge*> edges;
  /// Along the normal, and twice the area long.
  btVector3 area = Zero();
  bool taken = false;
};

std::vector<Facet> FacetsOf(const btConvexHullComputer& computer, const Hull& hull) {
  std::vector<Facet> facets(static_cast<std::size_t>(computer.faces.size()));
  for (int i = 0; i < computer.faces.size(); ++i) {
    Facet& facet = facets[static_cast<std::size_t>(i)];
    const Edge* first = &computer.edges[computer.faces[i]];
    const btVector3& corner = hull.vertices[first->getSourceVertex()];
    for (const Edge* edge = first; facet.edges.empty() || edge != first;
         edge = edge->getNextEdgeOfFace()) {
      facet.edges.push_back(edge);
      facet.area += (hull.vertices[edge->getSourceVertex()] - corner)
                        .cross(hull.vertices[edge->getTargetVertex()] - corner);
    }
  }
  return facets;
}

/// Finds the volume, and moves the origin to the centroid. False if it is flat.
bool Weigh(const std::vector<Facet>& facets, Hull& hull) {
  const btVector3 apex = hull.vertices.front();
  btVector3 moment = Zero();
  btMatrix3x3 spread = Diagonal(Zero());
  for (const Facet& facet : facets) {
    const btVector3 a = hull.vertices[facet.edges.front()->getSourceVertex()] - apex;
    for (const Edge* edge : facet.edges) {
      const btVector3 b = hull.vertices[edge->getSourceVertex()] - apex;
      const btVector3 c = hull.vertices[edge->getTargetVertex()] - apex;
      const double volume = a.triple(b, c) / 6;
      const btVector3 sum = a + b + c;
      hull.volume += volume;
      moment += sum * (volume / 4);
      spread += (Outer(a, a) + Outer(b, b) + Outer(c, c) + Outer(sum, sum)) * (volume / 20);
    }
  }
  const double size = ToBullet(hull.high - hull.low).length();
  if (!(hull.volume > size * size * size * 1e-12)) return false;
  const btVector3 offset = moment / hull.volume;
  hull.spread = spread * (1 / hull.volume) - Outer(offset, offset);
  hull.centroid = apex + offset;
  for (btVector3& vertex : hull.vertices) vertex -= hull.centroid;
  return true;
}

void AddFace(const std::set<int>& vertices, const btVector3& normal, Hull& hull) {
  std::vector<btVector3> corners;
  btVector3 middle = Zero();
  for (const int vertex : vertices) {
    middle += corners.emplace_back(hull.vertices[vertex]) / static_cast<double>(vertices.size());
  }
  btVector3 u;
  btVector3 v;
  btPlaneSpace1(normal, u, v);
  std::ranges::sort(corners, {}, [&](const btVector3& corner) {
    return portable::Atan2(v.dot(corner - middle), u.dot(corner - middle));
  });
  Hull::Face& face = hull.faces.emplace_back(Hull::Face{normal, {}});
  const std::size_t kept = std::min(corners.size(), Hull::kMaxCorners);
  for (std::size_t i = 0; i < kept; ++i) face.corners.push_back(corners[i * corners.size() / kept]);
  hull.core = std::min(hull.core, normal.dot(middle));
}

/// Joins the facets that lie in one plane.
void AddFaces(std::vector<Facet>& facets, Hull& hull) {
  constexpr double kParallel = 1 - 1e-7;
  std::ranges::stable_sort(facets, {}, [](const Facet& facet) { return -facet.area.length2(); });
  std::map<const Edge*, Facet*> facet_of;
  for (Facet& facet : facets) {
    for (const Edge* edge : facet.edges) facet_of[edge] = &facet;
  }
  hull.core = kInfinite;
  for (Facet& seed : facets) {
    if (std::exchange(seed.taken, true) || seed.area.length2() == 0) continue;
    const btVector3 normal = seed.area.normalized();
    std::set<int> vertices;
    std::vector<const Facet*> joined = {&seed};
    for (std::size_t i = 0; i < joined.size(); ++i) {
      for (const Edge* edge : joined[i]->edges) {
        vertices.insert(edge->getSourceVertex());
        Facet& next = *facet_of[edge->getReverseEdge()];
        if (next.taken || next.area.dot(normal) < next.area.length() * kParallel) continue;
        next.taken = true;
        joined.push_back(&next);
      }
    }
    AddFace(vertices, normal, hull);
  }
}

}  // namespace

std::shared_ptr<Form> MakeHull(const CollisionMesh& mesh) {
  std::vector<bool> seen(mesh.vertices.size() / 3);
  std::vector<btVector3> points;
  for (const std::size_t index : mesh.indices) {
    if (seen[index]) continue;
    seen[index] = true;
    points.emplace_back(mesh.vertices[3 * index], mesh.vertices[3 * index + 1],
                        mesh.vertices[3 * index + 2]);
  }
  btConvexHullComputer computer;
  computer.compute(&points[0][0], sizeof(btVector3), static_cast<int>(points.size()), 0, 0);
  if (computer.faces.size() < 4) return nullptr;

  auto hull = std::make_shared<Hull>();
  Bounds bounds = {points[0], points[0]};
  for (const btVector3& point : points) {
    bounds.low.setMin(point);
    bounds.high.setMax(point);
  }
  hull->low = FromBullet(bounds.low);
  hull->high = FromBullet(bounds.high);
  // Bullet's own vertices are rounded to a part in ten thousand.
  for (int i = 0; i < computer.vertices.size(); ++i) {
    hull->vertices.push_back(points[computer.original_vertex_index[i]]);
  }
  std::vector<Facet> facets = FacetsOf(computer, *hull);
  if (!Weigh(facets, *hull)) return nullptr;
  AddFaces(facets, *hull);
  return hull->core > bounds.Half().length() * 1e-6 ? hull : nullptr;
}

}  // namespace warren::physics
