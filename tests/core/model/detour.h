#pragma once

#include <random>

#include "warren/warren.h"

namespace kit::model {

/// Fails the test if the store has broken one of its invariants.
void ExpectValid(const warren::World& world);

/// Changes a world at random, and may update it. Sometimes it changes only values.
void Stray(warren::World& world, std::mt19937& random);

}  // namespace kit::model
