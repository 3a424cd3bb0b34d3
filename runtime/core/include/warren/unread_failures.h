#pragma once

#include "warren/result.h"

namespace warren {

class World;

namespace detail {
void WatchFailure(const World& world, Status& status);
}

/// Returns a `Status` or `Result` to a caller who may ignore it. If it is a failure that the world
/// has not reported, the world does so when the last copy goes without having been looked at.
template <class Outcome>
Outcome ReportUnlessRead(const World& world, Outcome outcome) {
  detail::WatchFailure(world, outcome);
  return outcome;
}

}  // namespace warren
