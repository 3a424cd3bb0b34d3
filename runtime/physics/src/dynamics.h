#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <vector>

#include "body.h"

namespace warren::physics {

/// What a Bullet world borrows, and must be built before it.
struct DynamicsParts {
  struct Filter final : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy* a, btBroadphaseProxy* b) const override {
      return Body::Of(a).Meets(Body::Of(b));
    }
  };

  Filter filter;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
};

/// Bullet's world, with combined materials and sweeps for fast bodies. Bullet's own hooks for
/// materials are global, and its sweeps skip compounds and lose the bounce. Bodies must outlive it,
/// or be removed.
class Dynamics final : private DynamicsParts, public btDiscreteDynamicsWorld {
 public:
  Dynamics();
  ~Dynamics() override;

  /// These wake the body's neighbours.
  void Add(Body& body);
  void Remove(Body& body);
  void Place(Body& body, const btTransform& pose);

  void Step(float seconds);
  /// Calls `visit` with each body whose bounds meet the box.
  void ForEachNear(const btVector3& low, const btVector3& high, FunctionRef<void(Body&)> visit);

 private:
  /// A body that must not move for the whole of a step.
  struct Stop {
    Body* body;
    float fraction;
  };

  void solveConstraints(btContactSolverInfo& info) override;
  void integrateTransforms(btScalar step) override;
  void Sweep(Body& body, std::size_t solid, float step);
  void WakeAround(const Body& body);

  std::vector<Stop> stops_;
};

}  // namespace warren::physics
