#pragma once

#include <cstdint>

namespace warren {

/// Where a system runs in a network game, as given to `RUNS_ON`. In a world that has no network,
/// every system runs.
enum class RunsOn : std::uint8_t {
  /// Both ends; but with `Commands` or a replicated output, it skips a client's replicas.
  kUndeclared,
  kServer,
  kClient,
  kBoth,
  /// The server; and a client, ahead of the server, on the entities that it owns.
  kPredicted,
};

}  // namespace warren
