#include "probes.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "bullet_math.h"
#include "ray_entry.h"

namespace warren::physics {
namespace {

/// Resting bodies waver by less than this gap, and so keep touching.
constexpr float kTouching = 0.005F;

struct Collided {
  std::uint64_t older;
  std::uint64_t newer;
  Contact contact;
};

void AddManifold(const btPersistentManifold& manifold, std::vector<Collided>& found) {
  const btManifoldPoint* deepest = nullptr;
  btVector3 sum(0, 0, 0);
  float count = 0;
  for (int i = 0; i < manifold.getNumContacts(); ++i) {
    const btManifoldPoint& point = manifold.getContactPoint(i);
    if (point.getDistance() > kTouching && point.getAppliedImpulse() <= 0) continue;
    if (deepest == nullptr || point.getDistance() < deepest->getDistance()) deepest = &point;
    sum += point.m_positionWorldOnA + point.m_positionWorldOnB;
    count += 2;
  }
  if (deepest == nullptr) return;
  const Body* first = &Body::Of(manifold.getBody0());
  const Body* second = &Body::Of(manifold.getBody1());
  Vector3f normal = FromBullet(deepest->m_normalWorldOnB);
  if (first->Serial() > second->Serial()) {
    std::swap(first, second);
    normal = -normal;
  }
  found.push_back({first->Serial(), second->Serial(),
                   Contact{.first = first->Spec().entity,
                           .second = second->Spec().entity,
                           .point = FromBullet(sum / count),
                           .normal = normal,
                           .depth = std::max(0.0F, -deepest->getDistance())}});
}

class Overlap final : public btCollisionWorld::ContactResultCallback {
 public:
  btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* /*a*/,
                           int /*part_a*/, int /*child_a*/, const btCollisionObjectWrapper* /*b*/,
                           int /*part_b*/, int /*child_b*/) override {
    found_ = found_ || point.getDistance() <= 0;
    return 0;
  }
  bool Found() const { return found_; }

 private:
  bool found_ = false;
};

/// Takes the bodies whose bounds a ray crosses, and has Bullet test none of them.
class Crossed final : public btCollisionWorld::RayResultCallback {
 public:
  explicit Crossed(std::vector<const Body*>& bodies) : bodies_(bodies) {}

  bool needsCollision(btBroadphaseProxy* proxy) const override {
    bodies_.push_back(&Body::Of(proxy));
    return false;
  }
  btScalar addSingleResult(btCollisionWorld::LocalRayResult& /*hit*/, bool /*in_world*/) override {
    return 1;
  }

 private:
  std::vector<const Body*>& bodies_;
};

void SortByAge(std::vector<const Body*>& bodies) {
  std::sort(bodies.begin(), bodies.end(),
            [](const Body* a, const Body* b) { return a->Serial() < b->Serial(); });
}

}  // namespace

void FindCollisions(Dynamics& dynamics, std::vector<Contact>& contacts) {
  btDispatcher& dispatcher = *dynamics.getDispatcher();
  std::vector<Collided> found;
  for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
    AddManifold(*dispatcher.getManifoldByIndexInternal(i), found);
  }
  std::stable_sort(found.begin(), found.end(), [](const Collided& a, const Collided& b) {
    return std::tie(a.older, a.newer, b.contact.depth) <
           std::tie(b.older, b.newer, a.contact.depth);
  });
  for (const Collided& each : found) contacts.push_back(each.contact);
}

void FindVisitors(Dynamics& dynamics, const Body& owner, std::vector<Contact>& contacts) {
  std::vector<const Body*> visitors;
  for (const Part& trigger : owner.Spec().triggers) {
    const auto shape = MakeShape(trigger);
    btCollisionObject probe;
    probe.setCollisionShape(shape.get());
    probe.setWorldTransform(owner.Pose() * ToBullet(trigger.rotation, trigger.position));
    btVector3 low;
    btVector3 high;
    shape->getAabb(probe.getWorldTransform(), low, high);
    visitors.clear();
    dynamics.ForEachNear(low, high, [&](Body& near) {
      if (&near == &owner || near.Spec().solids.empty()) return;
      if (near.Spec().motion == Motion::kStatic && owner.Spec().motion == Motion::kStatic) return;
      Overlap overlap;
      dynamics.contactPairTest(&probe, &near.Rigid(), overlap);
      if (overlap.Found()) visitors.push_back(&near);
    });
    SortByAge(visitors);
    for (const Body* visitor : visitors) {
      contacts.push_back(
          {.first = trigger.entity, .second = visitor->Spec().entity, .trigger = true});
    }
  }
}

void CastRay(Dynamics& dynamics, const AsyncRaycastRequest& ray, std::vector<RaycastHit>& hits) {
  std::vector<const Body*> bodies;
  Crossed crossed(bodies);
  dynamics.rayTest(ToBullet(ray.vFrom), ToBullet(ray.vTo), crossed);
  SortByAge(bodies);
  const float length = Length(ray.vTo - ray.vFrom);
  const Vector3f direction = (ray.vTo - ray.vFrom) / length;
  for (const Body* body : bodies) {
    for (const Part& solid : body->Spec().solids) {
      const btTransform frame = body->Pose() * ToBullet(solid.rotation, solid.position);
      const auto entry = FindEntry(solid, FromBullet(frame.invXform(ToBullet(ray.vFrom))),
                                   FromBullet(ToBullet(direction) * frame.getBasis()));
      if (!entry || entry->distance > length) continue;
      hits.push_back({body->Spec().entity, ray.vFrom + direction * entry->distance,
                      FromBullet(frame.getBasis() * ToBullet(entry->normal)), entry->distance});
    }
  }
}

}  // namespace warren::physics
