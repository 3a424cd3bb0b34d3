#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace warren::detail {

inline constexpr std::size_t kAxisCount = 8;
using Point = std::array<double, kAxisCount>;

/// Two points that are each other's nearest, by their indices.
struct Neighbours {
  std::size_t first;
  std::size_t second;
  /// Squared, as is the distance from either to the nearest rival of the other.
  double distance;
  double rival;
};

/// The neighbours of those points of `first` that `asking` lists. Each search looks at a bounded
/// number of points, so among very many that are equally far it may miss one.
std::vector<Neighbours> FindNeighbours(std::span<const Point> first, std::span<const Point> second,
                                       std::span<const std::size_t> asking);

}  // namespace warren::detail
