#pragma once

#include <memory>

#include "warren/hooks.h"

namespace warren {

struct PhysicsState;
struct RigidBody;

namespace physics {
class Simulation;
}

/// Bullet's copy of the world. It is rebuilt from the components whenever it is missing.
template <>
struct RuntimeData<PhysicsState> {
  std::shared_ptr<physics::Simulation> simulation;
};

template <>
struct RuntimeData<RigidBody> {
  /// It came with a replica, so the server simulates it.
  bool remote = false;
};

}  // namespace warren
