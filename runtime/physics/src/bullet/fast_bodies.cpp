#include "bullet/fast_bodies.h"

#include <algorithm>
#include <tuple>

#include "bullet/contacts.h"
#include "bullet/probes.h"

namespace warren::physics {
namespace {

bool IsFast(const Body& body, double seconds) {
  return body.IsDynamic() && body.memory.linear.length() * seconds > body.core / 2;
}

/// The share of `travel` that a solid may go.
double SweepAt(const Convex& solid, const btVector3& travel, const Collider& target) {
  const double core = solid.Core();
  const Convex shape = solid.Shrunk(std::min(core / 4, core / 50 + 0.002));
  // A corner that has spun into a thin wall hides that from the first sweep, but not from this.
  const Convex middle = Convex::Sphere(solid.Centroid(), core / 2);
  double share = 1;
  target.ForEachConvex(solid.GetBounds(), travel, [&](const Convex& other) {
    for (const Convex* swept : {&shape, &middle}) {
      const std::optional<Impact> impact = FindImpact(*swept, travel, other);
      if (!impact || (impact->at_once && swept == &shape)) continue;
      const double inward = -travel.dot(impact->gap.normal) * (1 - impact->fraction);
      if (inward > swept->Core() / 2) share = std::min(share, impact->fraction);
    }
  });
  return share;
}

/// The share of the step that two solids may travel.
double TravelPast(const Links& links, const Collider& solid, const Collider& target,
                  double seconds) {
  const Body& body = *solid.body;
  const Body& other = *target.body;
  const btVector3 travel = body.memory.linear * seconds;
  btVector3 own_way = other.memory.linear * seconds;
  const Bounds reach = IsFast(other, seconds) ? target.bounds.Swept(own_way) : target.bounds;
  if (!solid.bounds.Meets(reach, travel) || !body.Meets(other) || links.Exempts(body, other))
    return 1;
  // A kinematic body has already moved. That counts only if it carries this one along.
  if (!other.IsDynamic() && (travel - own_way).length2() > travel.length2()) own_way = Zero();
  const btVector3 relative = travel - own_way;
  if (relative.length() <= solid.convex.Core() / 2) return 1;
  const bool ahead = other.spec.motion == Motion::kKinematic;
  return SweepAt(solid.convex.Moved(ahead ? own_way : Zero()), relative, target);
}

/// The share of the step at which a solid that swings far is first found deep inside something. A
/// turn has no straight sweep, so this tries poses that are a core apart.
double SwingOf(const Space& space, const Links& links, const Collider& solid, double seconds) {
  constexpr double kMostPoses = 64;
  const Body& body = *solid.body;
  const Convex& shape = solid.convex;
  const btVector3 centre = body.Centre();
  const double core = shape.Core();
  const double reach = solid.bounds.Middle().distance(centre) + solid.bounds.Half().length();
  const btVector3 turn = body.memory.angular * seconds;
  const bool rolls = shape.shape == Shape::kSphere && body.solids.size() == 1;
  if (rolls || turn.length() * reach <= core) return 1;
  const btVector3 travel = body.memory.linear * seconds;
  const Convex start = shape.Shrunk(core / 2);
  const Bounds box = Bounds{centre, centre}.Grown(reach);
  const double spacing = std::max(1 / kMostPoses, core / (turn.length() * reach));
  double allowed = 1;
  space.ForEachNear(Space::kSolids, box, travel, [&](const Collider& target) {
    const Body& other = *target.body;
    if (!box.Meets(target.bounds, travel) || !body.Meets(other) || links.Exempts(body, other))
      return;
    const btVector3 relative =
        travel - (other.IsDynamic() ? other.memory.linear * seconds : Zero());
    const auto is_inside = [&](double share) {
      Convex moved = start;
      moved.frame =
          Displaced(start.frame, start.frame.invXform(centre), relative * share, turn * share);
      return Overlaps(moved, target);
    };
    double clear = 0;
    while (clear < 1 && !is_inside(std::min(1.0, clear + spacing))) clear += spacing;
    if (clear >= 1 || is_inside(0)) return;
    // Any deeper, and it might be pushed out on the far side.
    double inside = std::min(1.0, clear + spacing);
    for (int halving = 0; halving < 4; ++halving) {
      const double middle = (clear + inside) / 2;
      (is_inside(middle) ? inside : clear) = middle;
    }
    allowed = std::min(allowed, inside);
  });
  return allowed;
}

}  // namespace

std::vector<Allowance> SweepFastBodies(Space& space, const Links& links,
                                       std::span<Body* const> awake, double seconds) {
  std::vector<Allowance> allowed(awake.size());
  std::vector<const Body*> fast;
  for (std::size_t i = 0; i < awake.size(); ++i) {
    Body& body = *awake[i];
    body.slot = i;
    if (!body.IsDynamic()) continue;
    for (const Collider& solid : body.solids) {
      allowed[i].travel = allowed[i].turn =
          std::min(allowed[i].turn, SwingOf(space, links, solid, seconds));
    }
    if (!IsFast(body, seconds)) continue;
    fast.push_back(&body);
    space.Stretch(body, body.memory.linear * seconds);
  }
  for (const Body* body : fast) {
    for (const Collider& solid : body->solids) {
      space.ForEachNear(
          Space::kSolids, solid.bounds, body->memory.linear * seconds, [&](const Collider& target) {
            const double share = TravelPast(links, solid, target, seconds);
            for (const Body* each : {body, static_cast<const Body*>(target.body)}) {
              if (!each->IsDynamic() || !each->memory.awake) continue;
              allowed[each->slot].travel = std::min(allowed[each->slot].travel, share);
            }
          });
    }
  }
  return allowed;
}

void KeepFromCrossing(Body& body) {
  // In order, since each correction bears on the next.
  std::vector<std::pair<const Collider*, const Collider*>> touching;
  for (const Pair* pair : body.pairs) {
    for (const ContactPoint& point : pair->points) {
      const Collider* own = &pair->first->solids[point.solids.first];
      const Collider* other = &pair->second->solids[point.solids.second];
      if (own->body != &body) std::swap(own, other);
      if (other->surface != nullptr) touching.emplace_back(own, other);
    }
  }
  std::ranges::sort(touching, {}, [](const auto& each) {
    return std::tuple(each.second->body->memory.serial, each.second->index, each.first->index);
  });
  touching.erase(std::unique(touching.begin(), touching.end()), touching.end());
  for (const auto& [own, other] : touching) {
    const btVector3 from = own->convex.Centroid();
    const btVector3 travel = body.pose(body.memory.pose.invXform(from)) - from;
    const std::optional<Impact> crossing = CastAt(Convex::Sphere(from, 0), travel, *other);
    if (!crossing) continue;
    // Back along its way, and a little off the surface.
    body.pose.getOrigin() +=
        crossing->gap.normal * (own->convex.Core() / 100) - travel * (1 - crossing->fraction / 2);
  }
}

}  // namespace warren::physics
