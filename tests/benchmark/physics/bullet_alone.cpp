// Prints the microseconds of a step in each scene for Bullet used directly: in single precision,
// with its default solver, and told not to update the bounds of what lies still. It is a program of
// its own because one process cannot hold both of Bullet's precisions.

#include <btBulletDynamicsCommon.h>

#include <cstdio>
#include <deque>

#include "scenes.h"

namespace {

double TimeOf(const bench::Scene& scene) {
  btBoxShape floor({bench::kFloorHalfSize, 1, bench::kFloorHalfSize});
  btBoxShape box({0.5F, 0.5F, 0.5F});
  std::deque<btRigidBody> bodies;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
  world.setGravity({0, -9.81F, 0});
  world.setForceUpdateAllAabbs(false);
  const auto add = [&](btBoxShape& shape, float mass, const btVector3& place) {
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape);
    shape.calculateLocalInertia(mass, info.m_localInertia);
    info.m_startWorldTransform.setOrigin(place);
    world.addRigidBody(&bodies.emplace_back(info));
  };
  add(floor, 0, {0, -1, 0});
  for (int i = 0; i < scene.Count(); ++i) {
    const auto [x, y, z] = bench::PlaceOf(i);
    add(box, i < scene.fixed ? 0 : 1, {x, y, z});
    if (i < scene.fixed + scene.asleep) continue;
    bodies.back().setActivationState(DISABLE_DEACTIVATION);
    bodies.back().setAngularVelocity({0, scene.spin, 0});
    if (scene.spin != 0) bodies.back().setFriction(0);
  }
  return bench::SettledMicroseconds([&] { world.stepSimulation(bench::kFrame, 0); });
}

}  // namespace

int main() {
  for (const bench::Scene& scene : bench::kScenes) std::printf("%f\n", TimeOf(scene));
}
