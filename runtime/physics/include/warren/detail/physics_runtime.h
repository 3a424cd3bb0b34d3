#pragma once

#include <memory>

#include "warren/physics.warren.h"

namespace warren::physics {
class Simulation;
}

/// Bullet's copy of the world. It is rebuilt from the components whenever it is missing.
template <>
struct warren::RuntimeData<warren::PhysicsState> {
  std::shared_ptr<physics::Simulation> simulation;
};
