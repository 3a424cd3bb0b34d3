#pragma once

#include "bullet/dynamics.h"

// Copies what the simulation remembers to and from a `PhysicsState`.
namespace warren::physics {

/// As `Engine::Remember`.
void WriteMemory(const Dynamics& dynamics, bool everything, PhysicsState& state);

/// Into bodies that remember nothing, whose serials become their places in the state, from 0. It
/// adds those that are missing, as absent. A record that is damaged is skipped.
void ReadMemory(const PhysicsState& state, Dynamics& dynamics);

}  // namespace warren::physics
