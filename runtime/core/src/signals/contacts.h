#pragma once

namespace warren::detail {

class WorldState;

/// Makes an entity exit its triggers as it is destroyed, while its components can still be read.
void ExitTriggersOnDestruction(WorldState& world);

}  // namespace warren::detail
