#pragma once

#include <span>

#include "warren/extension.h"
#include "warren/signals.warren.h"

// Keeps a trigger's entries and exits in pairs when only part of a world is saved. The loaded
// trigger remembers entries by visitors that were left out, so it must hear them exit; and as they
// may be gone by then, the save holds what its handlers would read of them.
namespace warren::detail {

class WorldState;

/// Adds an `AbsentVisitor` note for each visit to one of the part's triggers from outside it, and
/// each that has ended unheard.
void AddAbsentVisitors(WorldState& world, const SavedPart& part);

/// Calls the trigger's handlers with `Exit`.
void ExitAbsentVisitor(WorldState& world, const AbsentVisitor& absent);

/// Has the world follow those of a loaded subtree's entities that are inside its triggers.
void AdoptVisitors(WorldState& world, std::span<const Entity> loaded);

}  // namespace warren::detail
