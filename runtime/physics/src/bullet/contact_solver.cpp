#include "bullet/contact_solver.h"

#include <algorithm>

namespace warren::physics {
namespace {

/// Surfaces that slide more slowly than this are held by static friction.
constexpr double kSlidingSpeed = 0.02;
/// Nothing slower bounces.
constexpr double kBouncingSpeed = 0.2;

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

/// So that what rests lies quite still, and its components are not written.
btVector3 WithoutNoise(const btVector3& v) { return v.length2() < 1e-16 ? Zero() : v; }

/// The gap as it was before a kinematic body took the step.
double GapBefore(const Pair& pair, const ContactPoint& point, double seconds) {
  const auto closed_by = [&](const Body& body) {
    const bool moved = body.spec.motion == Motion::kKinematic;
    return moved ? point.normal.dot(body.VelocityAt(point.point)) * seconds : 0;
  };
  return std::max(point.distance + closed_by(*pair.second) - closed_by(*pair.first),
                  std::min(point.distance, -pair.Slop()));
}

}  // namespace

ContactSolver::ContactSolver() {
  info_.m_solverMode = SOLVER_USE_WARMSTARTING | SOLVER_USE_2_FRICTION_DIRECTIONS;
  // Undoing an overlap then never adds speed.
  info_.m_splitImpulsePenetrationThreshold = 0;
  info_.m_splitImpulseTurnErp = 1;
  // With that, a stack of boxes needs these to stand.
  info_.m_warmstartingFactor = 1;
  info_.m_numIterations = 20;
  // The square of a speed. What is at rest meets it at once.
  info_.m_leastSquaresResidualThreshold = 1e-11;
  info_.m_restitutionVelocityThreshold = 0;
}

void ContactSolver::AddBody(const Mover& mover) {
  const std::size_t slot = bodies_.size();
  if (slot == rigid_pool_.size()) rigid_pool_.emplace_back(0, nullptr, nullptr).setFlags(0);
  btRigidBody& rigid = rigid_pool_[slot];
  bodies_.push_back(&rigid);
  if (slot == 0) return;
  rigid.setMassProps(mover.mass, Zero());
  rigid.setCollisionFlags(mover.mass == 0 ? btCollisionObject::CF_KINEMATIC_OBJECT : 0);
  rigid.setLinearFactor(FreeAxes(mover.body->spec.settings.lockPosition));
  // Bullet has no call that sets a whole tensor.
  const_cast<btMatrix3x3&>(rigid.getInvInertiaTensorWorld()) = mover.inverse_inertia;
  rigid.setWorldTransform(btTransform(btMatrix3x3::getIdentity(), mover.centre));
  rigid.setLinearVelocity(mover.linear);
  rigid.setAngularVelocity(mover.angular);
  rigid.setWorldArrayIndex(static_cast<int>(slot));
}

double ContactSolver::LesserMass(const Pair& pair) const {
  const double a = island_->MoverOf(pair.first).mass;
  const double b = island_->MoverOf(pair.second).mass;
  return a > 0 && b > 0 ? std::min(a, b) : a + b;
}

void ContactSolver::SetPoint(const Pair& pair, const ContactPoint& point,
                             btManifoldPoint& made) const {
  const PhysicMaterial& a = pair.first->spec.solids[point.solids.first].material;
  const PhysicMaterial& b = pair.second->spec.solids[point.solids.second].material;
  const double gap = GapBefore(pair, point, info_.m_timeStep) + pair.Slop();
  made.m_normalWorldOnB = point.normal;
  made.m_distance1 = gap;
  made.m_combinedRestitution = 0;
  made.m_positionWorldOnA = point.point + point.normal * point.distance;
  made.m_positionWorldOnB = point.point;

  const auto coasting = [&](const Body& body, const btVector3& at) {
    return body.memory.linear + body.memory.angular.cross(at - island_->MoverOf(&body).centre);
  };
  const btVector3 velocity =
      coasting(*pair.first, made.m_positionWorldOnA) - coasting(*pair.second, point.point);
  const double closing = -velocity.dot(point.normal);
  const bool sliding =
      (velocity + point.normal * closing).length2() > kSlidingSpeed * kSlidingSpeed;
  const auto friction =
      sliding ? &PhysicMaterial::fDynamicFriction : &PhysicMaterial::fStaticFriction;
  made.m_combinedFriction =
      Combine(a.*friction, a.eFrictionCombineMode, b.*friction, b.eFrictionCombineMode);

  // Bullet takes the gap that is left out of a bounce. So one that comes in this step starts now,
  // and no other starts at all.
  const double bounce =
      Combine(a.fBounciness, a.eRestitutionCombineMode, b.fBounciness, b.eRestitutionCombineMode);
  if (bounce == 0 || closing < kBouncingSpeed || closing * info_.m_timeStep <= gap) return;
  // The movers have had this step's forces, which a bounce must not give back.
  const double forced =
      point.normal.dot(island_->MoverOf(pair.second).VelocityAt(point.point) -
                       island_->MoverOf(pair.first).VelocityAt(made.m_positionWorldOnA));
  made.m_combinedRestitution = forced > closing ? bounce * closing / forced : bounce;
  made.m_distance1 = std::min(gap, 0.0);
}

void ContactSolver::AddPair(const Pair& pair) {
  // The impulses that bore a load would throw a body from which it has been taken.
  const double kept = std::min(1.0, 1.5 * LesserMass(pair) / std::max(pair.mass, 1e-30));
  for (std::size_t i = 0; i < pair.points.size(); ++i) {
    if (i % MANIFOLD_CACHE_SIZE == 0) {
      if (manifolds_.size() == manifold_pool_.size()) {
        btPersistentManifold& added =
            manifold_pool_.emplace_back(nullptr, nullptr, 0, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
        for (int k = 0; k < MANIFOLD_CACHE_SIZE; ++k)
          added.addManifoldPoint({Zero(), Zero(), Zero(), 0});
      }
      manifolds_.push_back(&manifold_pool_[manifolds_.size()]);
      manifolds_.back()->setBodies(bodies_[Island::SlotOf(pair.first)],
                                   bodies_[Island::SlotOf(pair.second)]);
    }
    const auto place = static_cast<int>(i % MANIFOLD_CACHE_SIZE);
    manifolds_.back()->setNumContacts(place + 1);
    btManifoldPoint& made = manifolds_.back()->getContactPoint(place);
    SetPoint(pair, pair.points[i], made);
    made.m_appliedImpulse = pair.points[i].impulse * kept;
    made.m_partId0 = static_cast<int>(frictions_.size());
    frictions_.push_back(pair.points[i].friction * kept);
  }
}

void ContactSolver::SetImpulse(btSolverConstraint& row, double impulse) {
  const double change = impulse - row.m_appliedImpulse;
  row.m_appliedImpulse = impulse;
  btSolverBody& a = m_tmpSolverBodyPool[row.m_solverBodyIdA];
  btSolverBody& b = m_tmpSolverBodyPool[row.m_solverBodyIdB];
  a.internalApplyImpulse(row.m_contactNormal1 * a.m_invMass, row.m_angularComponentA, change);
  b.internalApplyImpulse(row.m_contactNormal2 * b.m_invMass, row.m_angularComponentB, change);
}

// Bullet would drop the contacts of a body that can only turn. Its linear factor alone keeps the
// locks.
void ContactSolver::convertBodies(btCollisionObject** bodies, int count,
                                  const btContactSolverInfo& info) {
  btSequentialImpulseConstraintSolver::convertBodies(bodies, count, info);
  for (int i = 0; i < m_tmpSolverBodyPool.size(); ++i) {
    btSolverBody& body = m_tmpSolverBodyPool[i];
    if (body.m_originalBody != nullptr)
      body.m_invMass = btVector3(1, 1, 1) * body.m_originalBody->getInvMass();
  }
}

// Bullet starts friction from nothing in every step, which lets a load creep.
btScalar ContactSolver::solveGroupCacheFriendlySetup(
    btCollisionObject** bodies, int body_count, btPersistentManifold** manifolds,
    int manifold_count, btTypedConstraint** constraints, int constraint_count,
    const btContactSolverInfo& info, btIDebugDraw* drawer) {
  btSequentialImpulseConstraintSolver::solveGroupCacheFriendlySetup(
      bodies, body_count, manifolds, manifold_count, constraints, constraint_count, info, drawer);
  for (int i = 0; i < m_tmpSolverContactConstraintPool.size(); ++i) {
    const btSolverConstraint& row = m_tmpSolverContactConstraintPool[i];
    const auto& point = *static_cast<const btManifoldPoint*>(row.m_originalContactPoint);
    const btVector3& friction = frictions_[static_cast<std::size_t>(point.m_partId0)];
    SetImpulse(m_tmpSolverContactFrictionConstraintPool[row.m_frictionIndex],
               friction.dot(point.m_lateralFrictionDir1));
    SetImpulse(m_tmpSolverContactFrictionConstraintPool[row.m_frictionIndex + 1],
               friction.dot(point.m_lateralFrictionDir2));
  }
  return 0;
}

btScalar ContactSolver::solveSingleIteration(int iteration, btCollisionObject** bodies,
                                             int body_count, btPersistentManifold** manifolds,
                                             int manifold_count, btTypedConstraint** constraints,
                                             int constraint_count, const btContactSolverInfo& info,
                                             btIDebugDraw* drawer) {
  double residual = btSequentialImpulseConstraintSolver::solveSingleIteration(
      iteration, bodies, body_count, manifolds, manifold_count, constraints, constraint_count, info,
      drawer);
  // It skips the friction of a point that bears nothing.
  for (int i = 0; i < m_tmpSolverContactFrictionConstraintPool.size(); ++i) {
    btSolverConstraint& row = m_tmpSolverContactFrictionConstraintPool[i];
    if (row.m_appliedImpulse == 0 ||
        m_tmpSolverContactConstraintPool[row.m_frictionIndex].m_appliedImpulse > 0)
      continue;
    SetImpulse(row, 0);
    residual = kInfinite;
  }
  if (residual > info.m_leastSquaresResidualThreshold && iteration + 2 < info.m_numIterations) {
    Accelerate();
  } else {
    trends_.clear();
  }
  return joints_ != nullptr ? std::max(residual, SolveJoints()) : residual;
}

// The nonsmooth conjugate gradient method of Silcowitz-Hansen, Niebe and Erleben. Bullet's own
// takes speeds for impulses, and so suits only masses near 1.
void ContactSolver::Accelerate() {
  const auto for_each_row = [&](const auto& visit) {
    auto trend = trends_.begin();
    for (auto* pool :
         {&m_tmpSolverContactConstraintPool, &m_tmpSolverContactFrictionConstraintPool}) {
      for (int i = 0; i < pool->size(); ++i) visit((*pool)[i], *trend++);
    }
  };
  if (trends_.empty()) {
    trends_.resize(3 * static_cast<std::size_t>(m_tmpSolverContactConstraintPool.size()));
    for_each_row(
        [](const btSolverConstraint& row, Trend& trend) { trend = {row.m_appliedImpulse}; });
    progress_ = 0;
    return;
  }
  double progress = 0;
  for_each_row([&](const btSolverConstraint& row, const Trend& trend) {
    const double change = row.m_appliedImpulse - trend.impulse;
    progress += change * change / row.m_jacDiagABInv;
  });
  const double carried = progress < progress_ ? progress / progress_ : 0;
  progress_ = progress;
  for_each_row([&](btSolverConstraint& row, Trend& trend) {
    const double extra = carried * trend.direction;
    trend.direction = extra + row.m_appliedImpulse - trend.impulse;
    SetImpulse(row, row.m_appliedImpulse + extra);
    trend.impulse = row.m_appliedImpulse;
  });
}

double ContactSolver::SolveJoints() {
  const auto for_each_dynamic = [&](const auto& visit) {
    for (std::size_t slot = 1; slot < bodies_.size() && island_->movers[slot].mass > 0; ++slot) {
      visit(island_->movers[slot], m_tmpSolverBodyPool[bodies_[slot]->getCompanionId()]);
    }
  };
  for_each_dynamic([](Mover& mover, const btSolverBody& body) {
    mover.linear = body.m_linearVelocity + body.m_deltaLinearVelocity;
    mover.angular = body.m_angularVelocity + body.m_deltaAngularVelocity;
  });
  const double worst = joints_->Iterate();
  for_each_dynamic([](const Mover& mover, btSolverBody& body) {
    body.m_deltaLinearVelocity = mover.linear - body.m_linearVelocity;
    body.m_deltaAngularVelocity = mover.angular - body.m_angularVelocity;
  });
  return worst * worst;
}

void ContactSolver::Solve(Island& island, JointSolver* joints, double seconds) {
  island_ = &island;
  joints_ = joints;
  info_.m_timeStep = seconds;
  bodies_.clear();
  manifolds_.clear();
  frictions_.clear();
  trends_.clear();
  for (const Mover& mover : island.movers) AddBody(mover);
  for (const Pair* pair : island.pairs) AddPair(*pair);
  solveGroup(bodies_.data(), static_cast<int>(bodies_.size()), manifolds_.data(),
             static_cast<int>(manifolds_.size()), nullptr, 0, info_, nullptr, nullptr);
  for (std::size_t slot = 1; slot < bodies_.size() && island.movers[slot].mass > 0; ++slot) {
    const btRigidBody& rigid = rigid_pool_[slot];
    Mover& mover = island.movers[slot];
    mover.linear = WithoutNoise(rigid.getLinearVelocity());
    mover.angular = WithoutNoise(rigid.getAngularVelocity());
    mover.shift = WithoutNoise(rigid.getWorldTransform().getOrigin() - mover.centre);
    const btMatrix3x3& turned = rigid.getWorldTransform().getBasis();
    if (!(turned == btMatrix3x3::getIdentity()))
      mover.turn = WithoutNoise(AngleOf(rigid.getWorldTransform().getRotation()));
  }
}

void ContactSolver::Keep(Island& island) const {
  auto manifold = manifolds_.begin();
  for (Pair* pair : island.pairs) {
    pair->mass = LesserMass(*pair);
    for (std::size_t i = 0; i < pair->points.size(); ++i) {
      const btManifoldPoint& solved =
          manifold[static_cast<std::ptrdiff_t>(i / MANIFOLD_CACHE_SIZE)]->getContactPoint(
              static_cast<int>(i % MANIFOLD_CACHE_SIZE));
      pair->points[i].impulse = solved.m_appliedImpulse;
      // Only a lasting pull is remembered. To start from a passing one would keep a stack swaying.
      const btVector3 friction = solved.m_lateralFrictionDir1 * solved.m_appliedImpulseLateral1 +
                                 solved.m_lateralFrictionDir2 * solved.m_appliedImpulseLateral2;
      pair->points[i].friction =
          frictions_[static_cast<std::size_t>(solved.m_partId0)].lerp(friction, 0.01);
    }
    manifold += static_cast<std::ptrdiff_t>((pair->points.size() + MANIFOLD_CACHE_SIZE - 1) /
                                            MANIFOLD_CACHE_SIZE);
  }
}

}  // namespace warren::physics
