#include "bullet/probes.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "bullet/ray_entry.h"

namespace warren::physics {
namespace {

struct Finding {
  const Collider* collider;
  double rank;
  Gap gap;
};

Entity EntityOf(const Collider& collider) {
  return collider.trigger ? collider.GetPart().entity : collider.body->spec.entity;
}

void ForEachWanted(const Space& space, const Bounds& box, const btVector3& travel,
                   const PhysicsFilter& filter, FunctionRef<void(const Collider&)> visit) {
  const auto sift = [&](const Collider& each) {
    const BodySpec& body = each.body->spec;
    if ((body.masks.uGroup & filter.groups) != 0 && body.entity != filter.ignore &&
        EntityOf(each) != filter.ignore) {
      visit(each);
    }
  };
  space.ForEachNear(Space::kSolids, box, travel, sift);
  if (filter.triggers) space.ForEachNear(Space::kTriggers, box, travel, sift);
}

/// Leaves each entity once.
void Sort(std::vector<Finding>& found) {
  if (found.size() < 2) return;
  std::ranges::sort(found, [](const Finding& a, const Finding& b) {
    if (a.rank != b.rank) return a.rank < b.rank;
    const Collider& x = *a.collider;
    const Collider& y = *b.collider;
    return x.body != y.body ? IsOlder(x.body, y.body)
                            : std::tie(x.trigger, x.index) < std::tie(y.trigger, y.index);
  });
  std::unordered_set<Entity> seen;
  std::size_t kept = 0;
  for (const Finding& each : found) {
    if (seen.insert(EntityOf(*each.collider)).second) found[kept++] = each;
  }
  found.resize(kept);
}

}  // namespace

std::optional<Impact> CastAt(const Convex& shape, const btVector3& travel, const Collider& collider,
                             double clearance, double tolerance) {
  const Bounds box = shape.GetBounds().Grown(clearance);
  std::optional<Impact> first;
  collider.ForEachConvex(box, travel, [&](const Convex& other) {
    if (first && !box.Meets(other.GetBounds(), travel * first->fraction)) return;
    const std::optional<Impact> impact =
        shape.size.isZero() ? FindEntry(shape.frame.getOrigin(), travel, other)
                            : FindImpact(shape, travel, other, clearance, tolerance);
    if (impact && (!first || impact->fraction < first->fraction)) first = impact;
  });
  return first;
}

bool Overlaps(const Convex& shape, const Collider& collider) {
  const Bounds box = shape.GetBounds();
  if (!box.Meets(collider.bounds)) return false;
  bool found = false;
  collider.ForEachConvex(box, Zero(),
                         [&](const Convex& other) { found = found || Overlaps(shape, other); });
  return found;
}

std::vector<RaycastHit> CastThrough(const Space& space, const Convex& shape,
                                    const btVector3& travel, const PhysicsFilter& filter,
                                    bool all) {
  const Bounds box = shape.GetBounds().Grown(1e-6);
  std::vector<Finding> found;
  double reach = 1;
  ForEachWanted(space, box, travel, filter, [&](const Collider& collider) {
    if (!box.Meets(collider.bounds, travel * reach)) return;
    if (const std::optional<Impact> impact = CastAt(shape, travel, collider)) {
      found.push_back({&collider, impact->fraction, impact->gap});
      if (!all) reach = std::min(reach, impact->fraction + 1e-6);
    }
  });
  Sort(found);
  if (!all && !found.empty()) found.resize(1);
  std::vector<RaycastHit> hits;
  hits.reserve(found.size());
  for (const auto& [collider, fraction, gap] : found) {
    hits.push_back({EntityOf(*collider), FromBullet(gap.point), FromBullet(gap.normal),
                    static_cast<float>(fraction * travel.length())});
  }
  return hits;
}

std::vector<Entity> FindOverlaps(const Space& space, const Convex& shape,
                                 const PhysicsFilter& filter) {
  std::vector<Finding> found;
  ForEachWanted(space, shape.GetBounds(), Zero(), filter, [&](const Collider& collider) {
    if (!Overlaps(shape, collider)) return;
    found.push_back(
        {&collider, collider.body->pose.getOrigin().distance2(shape.frame.getOrigin()), {}});
  });
  Sort(found);
  std::vector<Entity> entities;
  entities.reserve(found.size());
  for (const Finding& each : found) entities.push_back(EntityOf(*each.collider));
  return entities;
}

}  // namespace warren::physics
