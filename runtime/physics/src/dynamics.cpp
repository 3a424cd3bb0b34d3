#include "dynamics.h"

#include <BulletCollision/CollisionShapes/btSphereShape.h>

#include <algorithm>
#include <utility>

#include "bullet_math.h"

namespace warren::physics {
namespace {

/// Surfaces that slide more slowly than this are held by static friction.
constexpr float kSlidingSpeed = 0.02F;
/// The overlap that is left alone.
constexpr float kSlop = 0.002F;

float Combine(float a, CombineMode mode_a, float b, CombineMode mode_b) {
  switch (std::max(mode_a, mode_b)) {
    case CombineMode_AVERAGE:
      break;
    case CombineMode_MIN:
      return std::min(a, b);
    case CombineMode_MULTIPLY:
      return a * b;
    case CombineMode_MAX:
      return std::max(a, b);
  }
  return (a + b) / 2;
}

btVector3 VelocityAt(const Body& body, const btVector3& point) {
  return body.Rigid().getVelocityInLocalPoint(point - body.Rigid().getCenterOfMassPosition());
}

void SetSurface(btManifoldPoint& point, const Body& first, const Body& second, float step) {
  const PhysicMaterial& a = first.MaterialOf(point.m_index0);
  const PhysicMaterial& b = second.MaterialOf(point.m_index1);
  const btVector3 velocity =
      VelocityAt(first, point.m_positionWorldOnA) - VelocityAt(second, point.m_positionWorldOnB);
  const float closing = -velocity.dot(point.m_normalWorldOnB);
  const bool sliding = (velocity + point.m_normalWorldOnB * closing).length() > kSlidingSpeed;
  const auto friction =
      sliding ? &PhysicMaterial::fDynamicFriction : &PhysicMaterial::fStaticFriction;
  point.m_combinedFriction =
      Combine(a.*friction, a.eFrictionCombineMode, b.*friction, b.eFrictionCombineMode);
  // Bullet takes the gap that is left out of a bounce. So one that comes in this step starts now,
  // and no other starts at all.
  const bool arrives = closing * step > point.m_distance1 + kSlop;
  point.m_combinedRestitution = arrives ? Combine(a.fBounciness, a.eRestitutionCombineMode,
                                                  b.fBounciness, b.eRestitutionCombineMode)
                                        : 0;
  if (point.m_combinedRestitution > 0) point.m_distance1 = std::min(point.m_distance1, -kSlop);
}

/// The radius of the largest sphere inside it.
float CoreOf(const Part& part) {
  return part.shape == Shape::kBox ? std::min({part.size.x, part.size.y, part.size.z})
                                   : part.size.x;
}

btVector3 TravelOf(const Body& body, float step) {
  return body.IsDynamic() ? body.Rigid().getLinearVelocity() * step : btVector3(0, 0, 0);
}

/// Finds where a sweep must stop: just inside what it would otherwise sink deep into, so that the
/// next step finds an ordinary contact.
class SweepStop final : public btCollisionWorld::ConvexResultCallback {
 public:
  SweepStop(const btVector3& travel, float core) : travel_(travel), core_(core) {}

  btScalar addSingleResult(btCollisionWorld::LocalConvexResult& hit, bool /*in_world*/) override {
    const float inward = -travel_.dot(hit.m_hitNormalLocal);
    if (inward * (1 - hit.m_hitFraction) > core_ / 2) {
      const float overlap = std::min(core_ / 4, core_ / 50 + 0.002F);
      fraction_ = std::min(fraction_, hit.m_hitFraction + overlap / inward);
    }
    return 1;
  }
  float Fraction() const { return fraction_; }

 private:
  btVector3 travel_;
  float core_;
  float fraction_ = 1;
};

}  // namespace

Dynamics::Dynamics() : btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration) {
  getPairCache()->setOverlapFilterCallback(&filter);
  m_gravity.setZero();  // Each body applies its own.
  setForceUpdateAllAabbs(false);
  // Undoing an overlap then never adds speed.
  m_solverInfo.m_splitImpulsePenetrationThreshold = 0;
  // With that, a stack of boxes needs these to stand.
  m_solverInfo.m_warmstartingFactor = 1;
  m_solverInfo.m_numIterations = 20;
  m_solverInfo.m_linearSlop = kSlop;
}

Dynamics::~Dynamics() {
  // Bullet searches all of the pairs for each body that it lets go of.
  struct DropAll final : btOverlapCallback {
    bool processOverlap(btBroadphasePair& /*pair*/) override { return true; }
  } drop_all;
  getPairCache()->processAllOverlappingPairs(&drop_all, &dispatcher);
}

void Dynamics::ForEachNear(const btVector3& low, const btVector3& high,
                           FunctionRef<void(Body&)> visit) {
  struct Visitor final : btBroadphaseAabbCallback {
    bool process(const btBroadphaseProxy* proxy) override {
      visit(Body::Of(proxy));
      return true;
    }
    FunctionRef<void(Body&)> visit;
  } visitor;
  visitor.visit = visit;
  broadphase.aabbTest(low, high, visitor);
}

void Dynamics::WakeAround(const Body& body) {
  const btBroadphaseProxy& bounds = *body.Rigid().getBroadphaseHandle();
  ForEachNear(bounds.m_aabbMin, bounds.m_aabbMax, [&](Body& near) {
    if (&near == &body || near.Meets(body)) near.Rigid().activate();
  });
}

void Dynamics::Add(Body& body) {
  if (body.Spec().solids.empty() && !body.IsDynamic()) return;
  addRigidBody(&body.Rigid());
  WakeAround(body);
}

void Dynamics::Remove(Body& body) {
  if (!body.Rigid().isInWorld()) return;
  WakeAround(body);
  removeRigidBody(&body.Rigid());
}

void Dynamics::Place(Body& body, const btTransform& pose) {
  body.SetPose(pose);
  if (!body.Rigid().isInWorld()) return;
  WakeAround(body);
  updateSingleAabb(&body.Rigid());
  WakeAround(body);
}

void Dynamics::Step(float seconds) {
  stepSimulation(seconds, 0);
  updateAabbs();  // For triggers and rays.
}

void Dynamics::solveConstraints(btContactSolverInfo& info) {
  for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
    btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(i);
    if (!manifold.getBody0()->isActive() && !manifold.getBody1()->isActive()) continue;
    for (int k = 0; k < manifold.getNumContacts(); ++k) {
      SetSurface(manifold.getContactPoint(k), Body::Of(manifold.getBody0()),
                 Body::Of(manifold.getBody1()), info.m_timeStep);
    }
  }
  btDiscreteDynamicsWorld::solveConstraints(info);
}

void Dynamics::Sweep(Body& body, std::size_t solid, float step) {
  const Part& part = body.Spec().solids[solid];
  const btConvexShape& shape = body.ShapeOf(solid);
  const btTransform from = body.Pose() * ToBullet(part.rotation, part.position);
  const btVector3 travel = TravelOf(body, step);
  btVector3 low;
  btVector3 high;
  shape.getAabb(from, low, high);
  low.setMin(low + travel);
  high.setMax(high + travel);
  ForEachNear(low, high, [&](Body& other) {
    const btVector3 relative = travel - TravelOf(other, step);
    if (relative.length() <= CoreOf(part) / 2 || !body.Meets(other)) return;
    btRigidBody& target = other.Rigid();
    const btTransform to(from.getBasis(), from.getOrigin() + relative);
    const auto sweep = [&](const btConvexShape& swept, float core) {
      SweepStop stop(relative, core);
      objectQuerySingle(&swept, from, to, &target, target.getCollisionShape(),
                        target.getWorldTransform(), stop, 0);
      return stop.Fraction();
    };
    float fraction = sweep(shape, CoreOf(part));
    if (part.shape != Shape::kSphere) {
      // A corner that has spun into a thin wall can mislead that sweep, but not one of its middle.
      fraction = std::min(fraction, sweep(btSphereShape(CoreOf(part) / 2), CoreOf(part) / 2));
    }
    if (fraction >= 1) return;
    stops_.push_back({&body, fraction});
    if (other.IsDynamic()) stops_.push_back({&other, fraction});
  });
}

void Dynamics::integrateTransforms(btScalar step) {
  for (int i = 0; i < m_nonStaticRigidBodies.size(); ++i) {
    Body& body = Body::Of(m_nonStaticRigidBodies[i]);
    if (!body.IsDynamic() || !body.HaltIfWild()) continue;
    // Its contacts remember the impulses that did it.
    getPairCache()->cleanProxyFromPairs(body.Rigid().getBroadphaseHandle(), &dispatcher);
  }
  stops_.clear();
  for (int i = 0; i < m_nonStaticRigidBodies.size(); ++i) {
    Body& body = Body::Of(m_nonStaticRigidBodies[i]);
    if (!body.Spec().settings.bEnableCCD || !body.Rigid().isActive()) continue;
    for (std::size_t solid = 0; solid < body.Spec().solids.size(); ++solid)
      Sweep(body, solid, step);
  }
  btDiscreteDynamicsWorld::integrateTransforms(step);
  std::sort(stops_.begin(), stops_.end(), [](const Stop& a, const Stop& b) {
    return a.body != b.body ? a.body->Serial() < b.body->Serial() : a.fraction < b.fraction;
  });
  const Body* last = nullptr;
  for (const auto& [body, fraction] : stops_) {
    if (std::exchange(last, body) == body || !body->Rigid().isActive()) continue;
    btTransform place = body->Rigid().getWorldTransform();
    place.getOrigin() -= TravelOf(*body, step) * (1 - fraction);
    body->Rigid().proceedToTransform(place);
  }
}

}  // namespace warren::physics
