#pragma once

#include <cstdint>
#include <vector>

#include "output/save_reading.h"

namespace warren::authoring {

/// For each entity of `first`, by number, the one of `second` that is taken to be the same, or 0.
/// Those at one path match. Of the rest, two match when they alone have their name and template,
/// and then their descendants match by their paths from there.
std::vector<std::uint32_t> MatchEntities(const SaveReading& first, const SaveReading& second);

}  // namespace warren::authoring
