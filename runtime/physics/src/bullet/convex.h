#pragma once

#include <array>

#include "bullet/forms.h"

namespace warren::physics {

/// A flat side, a straight edge, or nothing.
struct Polygon {
  void Add(const btVector3& corner) {
    if (count < corners.size()) corners[count++] = corner;
  }

  /// In order around it, either way.
  std::array<btVector3, 2 * Hull::kMaxCorners> corners;
  std::size_t count = 0;
  /// Outward, if it has three corners or more.
  btVector3 normal;
};

/// A convex shape in the world: all that is within `Radius` of a spine. A sphere's spine is a point
/// and a capsule's a line. The other shapes are their own.
struct Convex {
  /// In the frame of the part's body. The part is no mesh of triangles.
  static Convex Of(const Part& part);
  static Convex Of(const Triangle& triangle);
  static Convex Sphere(const btVector3& centre, double radius);

  bool IsTriangle() const { return shape == Shape::kTriangles; }
  double Radius() const {
    return shape == Shape::kSphere || shape == Shape::kCapsule ? size.x() : 0;
  }
  /// The radius of a sphere about the centroid that fits inside. A triangle's is infinite, so that
  /// the other shape decides.
  double Core() const;
  btVector3 Centroid() const;
  /// The mean of x times x transposed over the volume, about the centroid and in the shape's axes.
  btMatrix3x3 Spread() const;
  Bounds GetBounds() const;

  /// The point of the spine that is farthest along `direction`.
  btVector3 Support(const btVector3& direction) const;
  /// The side or edge of the spine that looks most nearly along `direction`, of length 1.
  void FindFace(const btVector3& direction, Polygon& face) const;

  /// `by` is less than the core.
  Convex Shrunk(double by) const;
  Convex Moved(const btVector3& by) const {
    Convex moved = *this;
    moved.frame.getOrigin() += by;
    return moved;
  }

  Shape shape = Shape::kSphere;
  /// As a part's.
  btVector3 size;
  /// A triangle keeps its corners, less the origin, in the rows of the basis.
  btTransform frame;
  const Hull* hull = nullptr;
};

}  // namespace warren::physics
