#include "bullet/gap.h"

#include <BulletCollision/CollisionShapes/btConvexInternalShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

#include <algorithm>

namespace warren::physics {
namespace {

/// Spines that are nearer than this give no normal.
constexpr double kApart = 1e-7;

/// Shows Bullet the spine of a convex shape, less `origin`.
class Spine final : public btConvexInternalShape {
 public:
  Spine(const Convex& convex, const btVector3& origin) : convex_(convex.Moved(-origin)) {
    m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
  }

  btVector3 localGetSupportingVertexWithoutMargin(const btVector3& direction) const override {
    return convex_.Support(direction);
  }
  void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3* directions,
                                                         btVector3* points,
                                                         int count) const override {
    for (int i = 0; i < count; ++i) points[i] = convex_.Support(directions[i]);
  }
  void calculateLocalInertia(btScalar /*mass*/, btVector3& inertia) const override {
    inertia.setZero();
  }
  const char* getName() const override { return "Spine"; }

 private:
  Convex convex_;
};

/// From a gap between the spines.
Gap Rounded(const Convex& a, const Convex& b, const Gap& gap) {
  return {gap.distance - a.Radius() - b.Radius(), gap.normal, gap.point + gap.normal * b.Radius()};
}

std::optional<Gap> OverBox(const Convex& a, const Convex& box) {
  const btVector3 middle = box.frame.invXform(a.Centroid());
  Gap best = {-kInfinite, Zero(), Zero()};
  int best_axis = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const btVector3 normal = box.frame.getBasis().getColumn(axis) * (middle[axis] < 0 ? -1 : 1);
    const btVector3 nearest = a.Support(-normal);
    const double distance = normal.dot(nearest - box.frame.getOrigin()) - box.size[axis];
    if (distance <= best.distance) continue;
    best = {distance, normal, nearest - normal * distance};
    best_axis = axis;
  }
  btVector3 room = box.size - box.frame.invXform(best.point).absolute();
  room[best_axis] = kInfinite;
  return room[room.minAxis()] >= std::max(0.0, -best.distance) ? std::optional(best) : std::nullopt;
}

std::optional<Gap> OverTriangle(const Convex& a, const Convex& triangle) {
  const btMatrix3x3& corners = triangle.frame.getBasis();
  const btVector3& origin = triangle.frame.getOrigin();
  const btVector3 area = corners[1].cross(corners[2]);
  const btVector3 normal = area.normalized() * (area.dot(a.Centroid() - origin) < 0 ? -1 : 1);
  const btVector3 nearest = a.Support(-normal) - origin;
  for (int i = 0; i < 3; ++i) {
    if (area.triple(corners[(i + 1) % 3] - corners[i], nearest - corners[i]) < 0)
      return std::nullopt;
  }
  const double distance = normal.dot(nearest);
  return Gap{distance, normal, origin + nearest - normal * distance};
}

/// The common case, which is exact and quick: the nearest point of `a` is over a side of `b`.
std::optional<Gap> OverSide(const Convex& a, const Convex& b) {
  if (b.shape == Shape::kBox) return OverBox(a, b);
  return b.IsTriangle() ? OverTriangle(a, b) : std::nullopt;
}

/// Nothing if it finds the spines apart and `depth` is asked for, or overlapping and it is not.
std::optional<Gap> AskBullet(const Convex& a, const Convex& b, bool depth) {
  const btVector3 origin = a.frame.getOrigin();
  const Spine first(a, origin);
  const Spine second(b, origin);
  const btTransform& none = btTransform::getIdentity();
  const btVector3 guess = DirectionOf(a.Centroid() - b.Centroid(), {0, 1, 0});
  btGjkEpaSolver2::sResults found;
  const bool solved =
      depth ? btGjkEpaSolver2::Penetration(&first, none, &second, none, guess, found, false)
            : btGjkEpaSolver2::Distance(&first, none, &second, none, guess, found) &&
                  found.distance > kApart;
  if (!solved || !(std::abs(found.normal.length2() - 1) < 1e-6)) return std::nullopt;
  return Gap{found.distance, found.normal, found.witnesses[1] + origin};
}

/// Between the spines. It may be nothing if they overlap.
std::optional<Gap> FindEasyGap(const Convex& a, const Convex& b) {
  if (const std::optional<Gap> gap = OverSide(a, b)) return gap;
  if (const std::optional<Gap> gap = OverSide(b, a)) {
    return Gap{gap->distance, -gap->normal, gap->point + gap->normal * gap->distance};
  }
  return AskBullet(a, b, false);
}

/// For spines that overlap. A shallow overlap is measured between shrunken shapes, which is far
/// quicker than Bullet's search for the depth.
Gap FindDeepGap(const Convex& a, const Convex& b) {
  const double by = std::min({0.02, a.Core() / 4, b.Core() / 4});
  std::optional<Gap> found = AskBullet(a.Shrunk(by), b.Shrunk(by), false);
  if (found && b.Radius() == 0 && !b.IsTriangle()) found->point += found->normal * by;
  if (!found) found = AskBullet(a, b, true);
  Gap gap =
      found.value_or(Gap{0, DirectionOf(a.Centroid() - b.Centroid(), {0, 1, 0}), a.Centroid()});
  const auto distance_along = [&](const btVector3& normal) {
    return normal.dot(a.Support(-normal) - b.Support(normal));
  };
  gap.distance = distance_along(gap.normal);
  const btVector3 rough = gap.normal;
  for (const double sign : {1.0, -1.0}) {
    Polygon side;
    (sign > 0 ? b : a).FindFace(rough * sign, side);
    const double distance = side.count >= 3 ? distance_along(side.normal * sign) : -kInfinite;
    if (distance > gap.distance - 1e-9) gap = {distance, side.normal * sign, gap.point};
  }
  if (!a.IsTriangle() && !b.IsTriangle()) return gap;
  // The shortest way out of one triangle may lead into its neighbour, as a blade slices a sheet.
  const Convex& triangle = a.IsTriangle() ? a : b;
  Polygon side;
  triangle.FindFace((a.IsTriangle() ? b : a).Centroid() - triangle.frame.getOrigin(), side);
  const btVector3 normal = a.IsTriangle() ? -side.normal : side.normal;
  const double radii = a.Radius() + b.Radius();
  const double distance = distance_along(normal);
  if (radii - distance < 4 * (radii - gap.distance)) gap = {distance, normal, gap.point};
  return gap;
}

}  // namespace

Gap FindGap(const Convex& a, const Convex& b) {
  const std::optional<Gap> easy = FindEasyGap(a, b);
  return Rounded(a, b, easy ? *easy : FindDeepGap(a, b));
}

bool Overlaps(const Convex& a, const Convex& b) {
  const std::optional<Gap> gap = FindEasyGap(a, b);
  return !gap || Rounded(a, b, *gap).distance <= 0;
}

// The distance is a convex function of the fraction, so Newton's method never steps past the hit.
std::optional<Impact> FindImpact(const Convex& a, const btVector3& travel, const Convex& b,
                                 double clearance, double tolerance) {
  constexpr double kReached = 2e-6;
  constexpr int kMostRounds = 40;
  Impact impact = {0, FindGap(a, b)};
  double closing = -impact.gap.normal.dot(travel);
  if (impact.gap.distance <= clearance + kReached) {
    impact.at_once = true;
    const bool deeper = closing > std::max(tolerance, travel.length() * 1e-6);
    return deeper ? std::optional(impact) : std::nullopt;
  }
  for (int round = 0; round < kMostRounds; ++round) {
    const double room = impact.gap.distance - clearance + tolerance;
    if (room <= kReached) break;
    if (room > closing * (1 - impact.fraction)) return std::nullopt;
    impact.fraction += (room - kReached / 2) / closing;
    const Convex moved = a.Moved(travel * impact.fraction);
    const std::optional<Gap> gap = FindEasyGap(moved, b);
    if (!gap) return impact;
    impact.gap = Rounded(moved, b, *gap);
    closing = -impact.gap.normal.dot(travel);
  }
  if (closing <= 0) return std::nullopt;
  impact.fraction =
      std::clamp(impact.fraction + (impact.gap.distance - clearance) / closing, 0.0, 1.0);
  return impact;
}

}  // namespace warren::physics
