#pragma once

#include <cstdint>

namespace warren {

/// Names a client, as in `NetworkOwner`. A server counts them from 1, and reuses none.
using ClientId = std::uint32_t;
/// Names an entity alike on a server and its clients. 0 is none, and none is reused.
using NetworkId = std::uint64_t;

}  // namespace warren
