#include "alignment/drift.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace warren::detail {
namespace {

constexpr std::size_t kSampleSize = 32;
/// Fewer points than this fit some edit by chance; so do twice as many, unless they fit exactly.
constexpr std::size_t kFewestExplained = 4;

/// Visits up to `most` indices below `count`. They are scattered, since levels have periods.
template <class Visit>
void Sample(std::size_t count, std::size_t most, const Visit& visit) {
  for (std::size_t i = 0; i < std::min(count, most); ++i)
    visit(count <= most ? i : MixHashes(count, i) % count);
}

/// By place, the distinct values in a sample of the list.
std::map<std::uint32_t, std::set<std::uint64_t>> ValuesOf(const Alignment::List& list) {
  std::set<std::size_t> sample;
  Sample(list.size(), 8 * kSampleSize, [&](std::size_t i) { sample.insert(i); });
  std::map<std::uint32_t, std::set<std::uint64_t>> values;
  for (const std::size_t i : sample) {
    for (const Content::Trait& trait : list[i]->Traits()) values[trait.place].insert(trait.digest);
  }
  return values;
}

/// The places of the values with the most variety. One that all of a list share tells nothing.
std::vector<std::uint32_t> ChooseAxes(const Alignment::List& first, const Alignment::List& second) {
  auto later = ValuesOf(second);
  std::multimap<std::size_t, std::uint32_t, std::greater<>> by_variety;
  for (const auto& [place, values] : ValuesOf(first))
    by_variety.emplace(std::min(values.size(), later[place].size()), place);
  std::vector<std::uint32_t> places;
  for (const auto& [variety, place] : by_variety) {
    if (variety > 1 && places.size() < kAxisCount) places.push_back(place);
  }
  return places;
}

Point PointOf(const Content& content, std::span<const std::uint32_t> axes) {
  Point point = {};
  const std::span<const Content::Trait> traits = content.Traits();
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const auto trait =
        std::partition_point(traits.begin(), traits.end(),
                             [&](const Content::Trait& each) { return each.place < axes[axis]; });
    if (trait == traits.end() || trait->place != axes[axis]) continue;
    // What is no number is put somewhere far from all that it does not equal.
    point[axis] = std::isnan(trait->number)
                      ? static_cast<double>(MixHashes(0, trait->digest) >> 40U)
                      : trait->number;
  }
  return point;
}

/// How points have moved along each axis, and how far most stray from that.
struct Drift {
  Drift(const Plot& plot, const std::vector<Point>& moves) {
    for (std::size_t axis = 0; axis < kAxisCount; ++axis) {
      std::vector<double> along;
      for (const Point& move : moves) along.push_back(move[axis]);
      std::sort(along.begin(), along.end());
      offset[axis] = along[along.size() / 2];
      for (double& each : along) each = std::abs(each - offset[axis]);
      std::sort(along.begin(), along.end());
      // Templates hold floats, which are rounded as they move.
      const double rounding =
          1e-6 * (plot.spread[axis] + std::abs(offset[axis]) + std::abs(plot.before[0][axis])) +
          1e-30;
      noise[axis] = along[along.size() * 2 / 3] + rounding;
      exact = exact && noise[axis] <= 2 * rounding;
    }
  }

  std::vector<Point> InUnitsOfNoise(std::vector<Point> points, bool moved) const {
    for (Point& point : points) {
      for (std::size_t axis = 0; axis < kAxisCount; ++axis)
        point[axis] = (point[axis] - (moved ? offset[axis] : 0)) / noise[axis];
    }
    return points;
  }

  Point offset = {};
  Point noise = {};
  bool exact = true;
};

Point MoveOf(const Point& from, Point to) {
  for (std::size_t axis = 0; axis < kAxisCount; ++axis) to[axis] -= from[axis];
  return to;
}

/// The moves of some points, if each has become the one that differs in the fewest values.
std::vector<Point> MovesByLikeness(const Plot& plot) {
  std::vector<Point> moves;
  Sample(plot.before.size(), kSampleSize, [&](std::size_t from) {
    std::pair<std::size_t, double> least = {kAxisCount + 1, 0};
    Point& best = moves.emplace_back();
    for (const Point& to : plot.after) {
      const Point move = MoveOf(plot.before[from], to);
      std::pair<std::size_t, double> cost = {0, 0};
      for (std::size_t axis = 0; axis < kAxisCount; ++axis) {
        if (move[axis] != 0)
          cost = {cost.first + 1, cost.second + std::abs(move[axis]) / (plot.spread[axis] + 1)};
      }
      if (cost < least) std::tie(least, best) = std::pair(cost, move);
    }
  });
  return moves;
}

/// The moves of the first or the last points, if each has kept its place.
std::vector<Point> MovesByOrder(const Plot& plot, bool from_end) {
  std::vector<Point> moves;
  for (std::size_t i = 0; i < std::min({plot.before.size(), plot.after.size(), kSampleSize / 4});
       ++i) {
    moves.push_back(from_end ? MoveOf(plot.before.rbegin()[i], plot.after.rbegin()[i])
                             : MoveOf(plot.before[i], plot.after[i]));
  }
  return moves;
}

}  // namespace

Plot::Plot(const Alignment::List& first, const Alignment::List& second) {
  const std::vector<std::uint32_t> axes = ChooseAxes(first, second);
  for (const Content* content : first) before.push_back(PointOf(*content, axes));
  for (const Content* content : second) after.push_back(PointOf(*content, axes));
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const auto [low, high] =
        std::minmax_element(before.begin(), before.end(),
                            [&](const Point& a, const Point& b) { return a[axis] < b[axis]; });
    spread[axis] = (*high)[axis] - (*low)[axis];
  }
}

std::vector<Neighbours> FindDrifted(const Plot& plot) {
  // These are squared. A pair is clear when no rival comes within three times its distance.
  constexpr double kFarthest = 64;
  constexpr double kMargin = 9;
  const std::size_t most = std::min(plot.before.size(), plot.after.size());
  std::vector<std::size_t> all(plot.before.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Neighbours> best;
  std::size_t best_clear = most * 2 / 5;
  for (int guess = 0; guess < 3 && most >= kFewestExplained && best_clear < most; ++guess) {
    const Drift drift(plot, guess == 2 ? MovesByLikeness(plot) : MovesByOrder(plot, guess == 1));
    std::vector<Neighbours> pairs = FindNeighbours(drift.InUnitsOfNoise(plot.before, false),
                                                   drift.InUnitsOfNoise(plot.after, true), all);
    std::erase_if(pairs, [](const Neighbours& pair) { return pair.distance > kFarthest; });
    const auto clear = static_cast<std::size_t>(
        std::count_if(pairs.begin(), pairs.end(), [](const Neighbours& pair) {
          return pair.rival > kMargin * std::max(pair.distance, 1.0);
        }));
    if (clear <= best_clear || clear < kFewestExplained * (drift.exact ? 1 : 2)) continue;
    best = std::move(pairs);
    best_clear = clear;
  }
  return best;
}

}  // namespace warren::detail
