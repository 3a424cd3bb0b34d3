#include "alignment/neighbours.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

namespace warren::detail {
namespace {

/// A k-d tree. The middle of each range of `order_` splits the rest along its axis.
class PointTree {
 public:
  struct Found {
    std::size_t index = 0;
    double nearest = std::numeric_limits<double>::infinity();
    double next = nearest;
    std::size_t looks_left = 512;
  };

  explicit PointTree(std::span<const Point> points)
      : points_(points), order_(points.size()), axes_(points.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    Build(0, order_.size());
  }

  Found Find(const Point& point) const {
    Found found;
    Search(point, 0, order_.size(), found);
    return found;
  }

 private:
  void Build(std::size_t begin, std::size_t end) {
    if (end - begin < 2) return;
    Point low = points_[order_[begin]];
    Point high = low;
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t axis = 0; axis < kAxisCount; ++axis) {
        low[axis] = std::min(low[axis], points_[order_[i]][axis]);
        high[axis] = std::max(high[axis], points_[order_[i]][axis]);
      }
    }
    std::uint8_t widest = 0;
    for (std::uint8_t axis = 1; axis < kAxisCount; ++axis) {
      if (high[axis] - low[axis] > high[widest] - low[widest]) widest = axis;
    }
    const std::size_t middle = (begin + end) / 2;
    // Ties go by index, so that every standard library builds the same tree.
    std::nth_element(order_.data() + begin, order_.data() + middle, order_.data() + end,
                     [&](std::size_t a, std::size_t b) {
                       return std::pair(points_[a][widest], a) < std::pair(points_[b][widest], b);
                     });
    axes_[middle] = widest;
    Build(begin, middle);
    Build(middle + 1, end);
  }

  void Search(const Point& point, std::size_t begin, std::size_t end, Found& found) const {
    if (begin == end || found.looks_left == 0) return;
    --found.looks_left;
    const std::size_t middle = (begin + end) / 2;
    const Point& here = points_[order_[middle]];
    double distance = 0;
    for (std::size_t axis = 0; axis < kAxisCount; ++axis)
      distance += (point[axis] - here[axis]) * (point[axis] - here[axis]);
    if (distance < found.nearest) {
      found.index = order_[middle];
      std::swap(found.nearest, distance);
    }
    found.next = std::min(found.next, distance);
    const double side = point[axes_[middle]] - here[axes_[middle]];
    std::pair nearer(begin, middle);
    std::pair farther(middle + 1, end);
    if (side > 0) std::swap(nearer, farther);
    Search(point, nearer.first, nearer.second, found);
    if (side * side < found.next) Search(point, farther.first, farther.second, found);
  }

  std::span<const Point> points_;
  std::vector<std::size_t> order_;
  std::vector<std::uint8_t> axes_;
};

}  // namespace

std::vector<Neighbours> FindNeighbours(std::span<const Point> first, std::span<const Point> second,
                                       std::span<const std::size_t> asking) {
  const PointTree of_first(first);
  const PointTree of_second(second);
  std::vector<Neighbours> neighbours;
  for (const std::size_t index : asking) {
    const PointTree::Found there = of_second.Find(first[index]);
    const PointTree::Found back = of_first.Find(second[there.index]);
    const double rival = std::min(there.next, back.next);
    if (back.index == index && there.nearest < rival)
      neighbours.push_back({index, there.index, there.nearest, rival});
  }
  return neighbours;
}

}  // namespace warren::detail
