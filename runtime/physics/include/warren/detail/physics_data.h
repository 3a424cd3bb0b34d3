#pragma once

#include "warren/hooks.h"

namespace warren {

struct RigidBody;

template <>
struct RuntimeData<RigidBody> {
  /// It came with a replica, so the server simulates it.
  bool remote = false;
};

}  // namespace warren
