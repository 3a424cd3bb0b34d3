#pragma once

#include "physics_signals.h"

// Gives each system that heard a visitor enter a trigger one `Exit`, and the others none.
namespace warren::detail {

using Visit = TriggerState::Visit;

/// Sends `Enter`, and returns who heard it and what they read.
Visit BeginVisit(WorldState& world, SignalSender& sender, Entity trigger, Entity visitor);

/// The record of an entity's visit to a trigger that it is inside.
Visit VisitOf(WorldState& world, Entity trigger, Entity visitor);

/// Sends `Exit`. If a system cannot hear it now, the visit joins `SignalState::ended`, for a later
/// try. The root must have that component.
void EndVisit(WorldState& world, SignalSender& sender, Visit visit);

}  // namespace warren::detail
