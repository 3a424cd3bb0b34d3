#include "bullet/convex.h"

#include <algorithm>
#include <numbers>
#include "warren/portable_math.h"

namespace warren::physics {
namespace {

double Toward(double size, double direction) { return direction < 0 ? -size : size; }

/// The direction away from the y axis.
btVector3 Outward(const btVector3& direction) {
  return DirectionOf({direction.x(), 0, direction.z()}, {1, 0, 0});
}

/// An octagon in the rim of a cylinder or a cone.
void AddDisc(const btVector3& size, const btVector3& direction, Polygon& face) {
  constexpr int kCorners = 8;
  // A corner must be where the rim is deepest, but must not wander with the noise when it is level.
  const btVector3 first =
      std::abs(direction.y()) < 0.99999 ? Outward(direction) : btVector3(1, 0, 0);
  face.normal = {0, Toward(1, direction.y()), 0};
  for (int i = 0; i < kCorners; ++i) {
    const btVector3 spoke = first.rotate({0, 1, 0}, 2 * std::numbers::pi * i / kCorners);
    face.Add(spoke * size.x() + face.normal * size.y());
  }
}

void AddBoxFace(const btVector3& size, const btVector3& direction, Polygon& face) {
  const int axis = direction.closestAxis();
  face.normal = Zero();
  face.normal[axis] = Toward(1, direction[axis]);
  btVector3 corner = size;
  corner[axis] *= face.normal[axis];
  for (int i = 0; i < 4; ++i) {
    face.Add(corner);
    corner[(axis + 1 + i % 2) % 3] *= -1;
  }
}

void AddHullFace(const Hull& hull, const btVector3& scale, const btVector3& direction,
                 Polygon& face) {
  const Hull::Face* best = hull.faces.data();
  double most = -kInfinite;
  for (const Hull::Face& each : hull.faces) {
    const btVector3 normal = each.normal / scale;
    const double along = normal.dot(direction);
    if (along <= 0 || along * along / normal.length2() <= most) continue;
    most = along * along / normal.length2();
    best = &each;
  }
  face.normal = (best->normal / scale).normalized();
  for (const btVector3& corner : best->corners) face.Add(corner * scale);
}

}  // namespace

Convex Convex::Of(const Part& part) {
  Convex convex = {part.shape, ToBullet(part.size), ToBullet(part.rotation, part.position)};
  if (part.shape == Shape::kHull) {
    convex.hull = static_cast<const Hull*>(part.form.get());
    convex.frame.setOrigin(convex.frame(convex.hull->centroid * convex.size));
  }
  return convex;
}

Convex Convex::Of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  return {Shape::kTriangles, Zero(), btTransform(btMatrix3x3(Zero(), b - a, c - a), a)};
}

Convex Convex::Sphere(const btVector3& centre, double radius) {
  return {Shape::kSphere, {radius, 0, radius}, btTransform(btMatrix3x3::getIdentity(), centre)};
}

double Convex::Core() const {
  switch (shape) {
    case Shape::kSphere:
    case Shape::kCapsule:
      return size.x();
    case Shape::kCone:
      return std::min(size.y() / 2,
                      1.5 * size.y() * size.x() / portable::Hypot(size.x(), 2 * size.y()));
    case Shape::kHull:
      return hull->core * std::min({std::abs(size.x()), size.y(), size.z()});
    case Shape::kTriangles:
      return kInfinite;
    default:
      return size[size.minAxis()];
  }
}

btVector3 Convex::Centroid() const {
  if (IsTriangle()) return frame.getOrigin() + (frame.getBasis()[1] + frame.getBasis()[2]) / 3;
  return shape == Shape::kCone ? frame({0, -size.y() / 2, 0}) : frame.getOrigin();
}

btMatrix3x3 Convex::Spread() const {
  const double r = size.x();
  const double h = size.y();
  const auto round = [](double across, double along) { return Diagonal({across, along, across}); };
  switch (shape) {
    case Shape::kBox:
      return Diagonal(size * size / 3);
    case Shape::kCylinder:
      return round(r * r / 4, h * h / 3);
    case Shape::kCone:
      return round(3 * r * r / 20, 3 * h * h / 20);
    case Shape::kHull:
      return Diagonal(size) * hull->spread * Diagonal(size);
    default: {
      const double ends = 2 * r / (2 * r + 3 * h);
      return round(r * r * (ends / 5 + (1 - ends) / 4),
                   ends * (r * r / 5 + 3 * r * h / 4 + h * h) + (1 - ends) * h * h / 3);
    }
  }
}

Bounds Convex::GetBounds() const {
  const btVector3& origin = frame.getOrigin();
  const btMatrix3x3& basis = frame.getBasis();
  if (IsTriangle()) {
    Bounds bounds = Bounds{origin, origin}.Swept(basis[1]);
    bounds.low.setMin(origin + basis[2]);
    bounds.high.setMax(origin + basis[2]);
    return bounds;
  }
  if (shape == Shape::kHull) {
    return Bounds{ToBullet(hull->low), ToBullet(hull->high)}
        .Moved(-hull->centroid)
        .Scaled(size)
        .Under(frame);
  }
  if (Radius() == 0) return Bounds::Around(origin, basis.absolute() * size);
  return Bounds::Around(origin, basis.getColumn(1).absolute() * size.y()).Grown(size.x());
}

btVector3 Convex::Support(const btVector3& direction) const {
  const btMatrix3x3& basis = frame.getBasis();
  if (shape == Shape::kSphere) return frame.getOrigin();
  if (IsTriangle()) return frame.getOrigin() + basis[(basis * direction).maxAxis()];
  const btVector3 d = direction * basis;
  btVector3 point(0, Toward(size.y(), d.y()), 0);
  if (shape == Shape::kBox) {
    point = {Toward(size.x(), d.x()), point.y(), Toward(size.z(), d.z())};
  } else if (shape == Shape::kCylinder) {
    point += Outward(d) * size.x();
  } else if (shape == Shape::kCone) {
    const btVector3 tip(0, size.y(), 0);
    const btVector3 rim = Outward(d) * size.x() - tip;
    point = tip.dot(d) > rim.dot(d) ? tip : rim;
  } else if (shape == Shape::kHull) {
    double most = 0;
    const auto count = static_cast<long>(hull->vertices.size());
    point =
        hull->vertices[std::max(0L, (d * size).maxDot(hull->vertices.data(), count, most))] * size;
  }
  return frame(point);
}

void Convex::FindFace(const btVector3& direction, Polygon& face) const {
  const btMatrix3x3& basis = frame.getBasis();
  face.count = 0;
  face.normal = Zero();
  if (IsTriangle()) {
    for (int i = 0; i < 3; ++i) face.Add(frame.getOrigin() + basis[i]);
    face.normal = basis[1].cross(basis[2]).normalized();
    face.normal *= Toward(1, face.normal.dot(direction));
    return;
  }
  const btVector3 d = direction * basis;
  const btVector3 top(0, size.y(), 0);
  if (shape == Shape::kBox) {
    AddBoxFace(size, d, face);
  } else if (shape == Shape::kHull) {
    AddHullFace(*hull, size, d, face);
  } else if (shape == Shape::kCylinder || shape == Shape::kCone) {
    const btVector3 rim = Outward(d) * size.x();
    const bool cone = shape == Shape::kCone;
    const btVector3 side =
        DirectionOf(Outward(d) * 2 * size.y() + btVector3(0, cone ? size.x() : 0, 0));
    if ((cone ? -d.y() : std::abs(d.y())) > side.dot(d)) {
      AddDisc(size, d, face);
    } else {
      face.Add(rim - top);
      face.Add(cone ? top : rim + top);
    }
  } else if (shape == Shape::kCapsule && size.y() > 0) {
    face.Add(-top);
    face.Add(top);
  }
  for (std::size_t i = 0; i < face.count; ++i) face.corners[i] = frame(face.corners[i]);
  face.normal = basis * face.normal;
}

Convex Convex::Shrunk(double by) const {
  Convex shrunk = *this;
  if (Radius() > 0) {
    shrunk.size -= btVector3(by, 0, by);
  } else if (shape == Shape::kHull) {
    const btVector3 half = ToBullet(hull->high - hull->low) * size.absolute() / 2;
    shrunk.size *= btVector3(1, 1, 1) - btVector3(by, by, by) / half;
  } else if (shape == Shape::kCone) {
    shrunk.size *= 1 - by / Core();
    shrunk.frame.getOrigin() += Centroid() - shrunk.Centroid();
  } else if (!IsTriangle()) {
    shrunk.size -= btVector3(by, by, by);
  }
  return shrunk;
}

}  // namespace warren::physics
