#pragma once

#include "warren/hooks.h"

namespace warren {

struct CharacterController;
struct PhysicsState;
struct RigidBody;

namespace physics {
class Simulation;
}

template <>
struct RuntimeData<RigidBody> {
  /// It came with a replica, so the server simulates it.
  bool remote = false;
};

template <>
struct RuntimeData<CharacterController> {
  bool remote = false;
};

template <>
struct RuntimeData<PhysicsState> {
  void WarrenStore(PhysicsState& state, StoreFor purpose, Status& warnings) const;

  /// Null until the simulation has read this component.
  const physics::Simulation* simulation = nullptr;
};

}  // namespace warren
