#pragma once

namespace warren::detail {

class WorldState;

/// Makes an entity exit its triggers as it is destroyed, while its components can still be read.
void ExitTriggersOnDestruction(WorldState& world);
/// Takes every entity out of its triggers, without a signal, for a world that is being replaced.
void ForgetTriggers(WorldState& world);

}  // namespace warren::detail
