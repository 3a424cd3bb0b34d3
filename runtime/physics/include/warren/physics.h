#pragma once

// The physics module: `warren::modules::physics()` gives a world rigid bodies and colliders, and
// the system `warren::StepPhysics`, which simulates them with Bullet and raises the signals.

#include "warren/detail/physics.module.h"
#include "warren/physics.warren.h"
#include "warren/scene.h"
#include "warren/signals.h"
