#pragma once

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <deque>
#include <vector>

#include "bullet/joint_solver.h"

namespace warren::physics {

/// Bullet's solver, for one island at a time. Its bodies and manifolds are filled in for each call,
/// so it remembers nothing.
class ContactSolver final : private btSequentialImpulseConstraintSolver {
 public:
  ContactSolver();

  /// Sets the movers' velocities, shifts and turns. `joints` has begun, or is null.
  void Solve(Island& island, JointSolver* joints, double seconds);
  /// Keeps the impulses of the last call for the next step.
  void Keep(Island& island) const;

 private:
  /// Of one row, from one iteration to the next.
  struct Trend {
    double impulse = 0;
    double direction = 0;
  };

  void AddBody(const Mover& mover);
  void AddPair(const Pair& pair);
  void SetPoint(const Pair& pair, const ContactPoint& point, btManifoldPoint& made) const;
  double LesserMass(const Pair& pair) const;
  void SetImpulse(btSolverConstraint& row, double impulse);
  /// Carries the impulses further in the way that the iterations have been taking them.
  void Accelerate();
  double SolveJoints();

  void convertBodies(btCollisionObject** bodies, int count,
                     const btContactSolverInfo& info) override;
  btScalar solveGroupCacheFriendlySetup(btCollisionObject** bodies, int body_count,
                                        btPersistentManifold** manifolds, int manifold_count,
                                        btTypedConstraint** constraints, int constraint_count,
                                        const btContactSolverInfo& info,
                                        btIDebugDraw* drawer) override;
  btScalar solveSingleIteration(int iteration, btCollisionObject** bodies, int body_count,
                                btPersistentManifold** manifolds, int manifold_count,
                                btTypedConstraint** constraints, int constraint_count,
                                const btContactSolverInfo& info, btIDebugDraw* drawer) override;

  btContactSolverInfo info_;
  std::deque<btRigidBody> rigid_pool_;
  std::deque<btPersistentManifold> manifold_pool_;

  // These last for one call.
  Island* island_ = nullptr;
  JointSolver* joints_ = nullptr;
  std::vector<btCollisionObject*> bodies_;
  std::vector<btPersistentManifold*> manifolds_;
  /// By point, the friction to start from.
  std::vector<btVector3> frictions_;
  /// Empty unless the last iteration was accelerated.
  std::vector<Trend> trends_;
  /// How much the last iteration changed.
  double progress_ = 0;
};

}  // namespace warren::physics
