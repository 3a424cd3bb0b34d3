#include "bullet/island_solver.h"

#include <algorithm>

#include "bullet/walker.h"
#include "warren/portable_math.h"

namespace warren::physics {
namespace {

btMatrix3x3 CrossMatrix(const btVector3& v) {
  return {0, -v.z(), v.y(), v.z(), 0, -v.x(), -v.y(), v.x(), 0};
}

/// The spin of a free body a step later, by one implicit step of Euler's equations.
btVector3 Precess(const Body& body, double seconds) {
  const btMatrix3x3& inertia = body.inertia;
  const btVector3 spin = body.memory.angular * body.pose.getBasis();
  const btVector3 momentum = inertia * spin;
  const btMatrix3x3 slope =
      inertia + (CrossMatrix(spin) * inertia - CrossMatrix(momentum)) * seconds;
  const btVector3 later = spin - slope.inverse() * spin.cross(momentum) * seconds;
  // That step alone would change the energy of a fast spin.
  const double ratio = spin.dot(momentum) / later.dot(inertia * later);
  if (!std::isnormal(ratio) || ratio < 0) return body.memory.angular;
  return body.pose.getBasis() * later * std::sqrt(ratio);
}

/// Damps the body, and starts its mover from that.
void Coast(Mover& mover, double seconds) {
  Body& body = *mover.body;
  BodyMemory& memory = body.memory;
  if (body.IsDynamic()) {
    const RigidBody& given = body.spec.settings;
    mover.mass = given.fMass;
    if (memory.angular.length2() > 1e-12 && FreeAxes(given.lockRotation) == btVector3(1, 1, 1)) {
      memory.angular = Precess(body, seconds);
    }
    memory.linear *= portable::Exp(-given.fLinearDamping * seconds);
    memory.angular *= portable::Exp(-given.fAngularDamping * seconds);
  }
  mover.centre = body.Centre();
  mover.linear = memory.linear;
  mover.angular = memory.angular;
}

/// A character brings what it walks into up to its own speed, if it is strong enough.
void Shove(Island& island, const Pair& pair, const btVector3& up, double seconds) {
  const bool first_walks = pair.first->IsCharacter();
  const Body& walker = first_walks ? *pair.first : *pair.second;
  if (!walker.IsCharacter() || !walker.spec.character) return;
  const ContactPoint& point = *std::ranges::min_element(pair.points, {}, &ContactPoint::distance);
  const btVector3 into = point.normal * (first_walks ? -1 : 1);
  if (point.distance > kSkin || std::abs(into.dot(up)) > 0.9) return;
  const btVector3 along = (into - up * into.dot(up)).normalized();
  const double speed = along.dot(ToBullet(walker.spec.character->vMove));
  Mover& mover = island.MoverOf(&pair.Other(walker));
  const double lag = speed + along.dot(walker.memory.linear - mover.linear);
  if (speed <= 0 || lag <= 0) return;
  const double impulse = std::min(lag * mover.mass, walker.spec.character->fPushForce * seconds);
  mover.linear += along * mover.inverse_mass * impulse;
}

}  // namespace

void IslandSolver::SolveRows(Island& island, double seconds) {
  constexpr int kMostRounds = 20;
  const bool jointed = !island.links.empty();
  if (jointed) joints_.Begin(island, seconds);
  if (!island.pairs.empty()) return contacts_.Solve(island, jointed ? &joints_ : nullptr, seconds);
  for (int round = 0; jointed && round < kMostRounds; ++round) {
    if (joints_.Iterate() < 1e-6 && round > 0) break;
  }
}

void IslandSolver::Solve(Island& island, const Vector3f& gravity, double seconds) {
  const std::span<Mover> movers = std::span(island.movers).subspan(1);
  for (Mover& mover : movers) Coast(mover, seconds);
  LendMass(island, Length(gravity), seconds);
  for (Mover& mover : movers) {
    if (mover.mass == 0) break;
    mover.inverse_mass = FreeAxes(mover.body->spec.settings.lockPosition) / mover.mass;
    mover.inverse_inertia = mover.body->InverseInertia() * (1 / mover.inertia_factor);
  }
  if (!island.links.empty()) JointSolver::Prepare(island, seconds);
  for (Mover& mover : movers) {
    if (mover.mass == 0) break;
    const Body& body = *mover.body;
    const RigidBody& given = body.spec.settings;
    const btVector3 weight = given.bDisableGravity ? Zero() : ToBullet(gravity) * given.fMass;
    mover.linear += (weight + body.force) * mover.inverse_mass * seconds;
    mover.angular += mover.inverse_inertia * body.torque * seconds;
  }
  for (const Pair* pair : island.pairs) Shove(island, *pair, UpOf(gravity), seconds);

  // A joint that breaks must not first have stopped what broke it.
  constexpr int kSingleBreaks = 4;
  if (!island.links.empty()) unsolved_ = island.movers;
  SolveRows(island, seconds);
  for (int round = 0;
       round < 2 * kSingleBreaks && joints_.Break(island, seconds, round >= kSingleBreaks);
       ++round) {
    std::ranges::copy(unsolved_, island.movers.begin());
    SolveRows(island, seconds);
  }
  joints_.End(island, seconds);
  contacts_.Keep(island);

  bool halted = false;
  for (Mover& mover : movers) {
    if (mover.mass == 0) break;
    if (!IsTame(mover.linear) || !IsTame(mover.angular) || !IsTame(mover.shift) ||
        !IsTame(mover.turn)) {
      mover.linear = mover.angular = mover.shift = mover.turn = Zero();
      halted = mover.body->halted = true;
    }
    mover.body->memory.linear = mover.linear;
    mover.body->memory.angular = mover.angular;
  }
  if (!halted) return;
  // They remember the impulses that did it.
  for (const Link& link : island.links) link.Memory().impulses = {};
  for (Pair* pair : island.pairs) {
    for (ContactPoint& point : pair->points) {
      point.impulse = 0;
      point.friction = Zero();
    }
  }
}

}  // namespace warren::physics
