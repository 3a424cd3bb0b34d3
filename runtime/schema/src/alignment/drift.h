#pragma once

#include <cstdint>
#include <vector>

#include "alignment/neighbours.h"
#include "warren/detail/alignment.h"

namespace warren::detail {

/// Items as points, along the values that vary most among them.
struct Plot {
  Plot(const Alignment::List& first, const Alignment::List& second);

  std::vector<Point> before;
  std::vector<Point> after;
  /// The range along each axis.
  Point spread = {};
};

/// Looks for an edit that explains many of the points at once: each value has stayed, moved by one
/// amount, or been stirred by so much. Returns the pairs that it gives, or none if there is none.
std::vector<Neighbours> FindDrifted(const Plot& plot);

}  // namespace warren::detail
