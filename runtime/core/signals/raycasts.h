#pragma once

namespace warren::detail {

class WorldState;

/// Ends an update: a request that has waited through the whole of it is answered with no hits.
void ExpireRaycasts(WorldState& world);

}  // namespace warren::detail
