#include "warren/detail/alignment.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "alignment/drift.h"

namespace warren::detail {
namespace {

/// How many others an item is weighed against, on average.
constexpr std::size_t kWeighedPerItem = 64;
/// Lists of up to 256 are weighed whole.
constexpr std::size_t kWeighedFreely = std::size_t{1} << 17U;

/// The index below `count` whose distance is less than every other's.
template <class DistanceOf>
std::size_t OnlyNearest(std::size_t count, const DistanceOf& distance_of) {
  std::size_t nearest = kUnpaired;
  std::optional<std::size_t> least;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t distance = distance_of(i);
    if (least && distance > *least) continue;
    nearest = distance == least ? kUnpaired : i;
    least = distance;
  }
  return nearest;
}

/// How good it is to pair two runs up to some place in each: less is better.
struct Score {
  friend auto operator<=>(const Score&, const Score&) = default;

  std::ptrdiff_t minus_pairs = 0;
  Content::Distance distance = {};
};

/// Whether each item differs from the one in its place only by the same amounts as the first does,
/// as when timers have all run down. One may then equal what another was.
bool HaveMovedTogether(const Alignment::List& before, const Alignment::List& after) {
  if (before.size() != after.size()) return false;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto from = before[i]->Traits();
    const auto to = after[i]->Traits();
    if (from.size() != to.size() || from.size() != before[0]->Traits().size()) return false;
    for (std::size_t k = 0; k < from.size(); ++k) {
      const float move = after[0]->Traits()[k].number - before[0]->Traits()[k].number;
      const bool alike = std::abs(to[k].number - from[k].number - move) <= 1e-3F * std::abs(move);
      if (!alike && (!std::isnan(move) || from[k].digest != to[k].digest)) return false;
    }
  }
  return true;
}

enum class Move : std::uint8_t { kSkipBefore, kSkipAfter, kPair };

}  // namespace

Alignment::Alignment(List before, List after)
    : before_(std::move(before)),
      after_(std::move(after)),
      successors_(before_.size(), kUnpaired),
      predecessors_(after_.size(), kUnpaired),
      free_before_(before_.size(), true),
      free_after_(after_.size(), true),
      doubtful_(before_.size()) {}

void Alignment::Pair(std::size_t from, std::size_t to) {
  successors_[from] = to;
  predecessors_[to] = from;
  free_before_[from] = free_after_[to] = false;
}

bool Alignment::PairIfEqual(std::size_t from, std::size_t to) {
  const bool equal =
      free_before_[from] && free_after_[to] && before_[from]->Digest() == after_[to]->Digest();
  if (equal) Pair(from, to);
  return equal;
}

void Alignment::PairEqual() {
  // Of several equal ones, each keeps its place, counted from the start or from the end.
  const std::size_t shorter = std::min(before_.size(), after_.size());
  for (std::size_t i = 0; i < shorter; ++i) {
    if (!PairIfEqual(i, i) && before_.size() != after_.size()) break;
  }
  for (std::size_t back = 1; back <= shorter; ++back) {
    if (!PairIfEqual(before_.size() - back, after_.size() - back)) break;
  }
  std::multimap<std::uint64_t, std::size_t> free;
  for (std::size_t to = 0; to < after_.size(); ++to) {
    if (free_after_[to]) free.emplace(after_[to]->Digest(), to);
  }
  for (std::size_t from = 0; from < before_.size(); ++from) {
    const auto found = free.lower_bound(before_[from]->Digest());
    if (found != free.end() && PairIfEqual(from, found->second)) free.erase(found);
  }
}

Alignment::Indices Alignment::FreeOf(const std::vector<bool>& free) {
  Indices indices;
  for (std::size_t i = 0; i < free.size(); ++i) {
    if (free[i]) indices.push_back(i);
  }
  return indices;
}

void Alignment::PairAlike(Kinship are_kin) {
  // The surest evidence comes first. Order says more than numbers that are only a little nearer: a
  // row that has moved along is nearest to the wrong neighbours.
  constexpr double kClearMargin = 3;
  PairDrifted(are_kin);
  PairSharing(are_kin);
  PairNearest(kClearMargin, are_kin);
  if (!IsShuffled()) {
    PairRuns(true, are_kin);
    PairRuns(false, are_kin);
  }
  PairNearest(1, are_kin);
}

void Alignment::PairDrifted(Kinship are_kin) {
  // Several groups may have changed, each in its own way. A few that are left over after a large
  // one have more likely gone elsewhere.
  const std::size_t few = std::max<std::size_t>(FreeOf(free_before_).size() / 8, 1);
  constexpr int kMostGroups = 4;
  for (int group = 0; group < kMostGroups; ++group) {
    const Indices from = FreeOf(free_before_);
    const Indices to = FreeOf(free_after_);
    if (from.size() <= few || to.size() < 2) return;
    List first;
    List second;
    for (const std::size_t i : from) first.push_back(before_[i]);
    for (const std::size_t i : to) second.push_back(after_[i]);
    const std::vector<Neighbours> pairs = FindDrifted(Plot(first, second));
    if (pairs.empty()) return;
    for (const Neighbours& pair : pairs) {
      if (!are_kin || are_kin(from[pair.first], to[pair.second]))
        Pair(from[pair.first], to[pair.second]);
    }
  }
}

void Alignment::PairNearest(double margin, Kinship are_kin) {
  const Indices asking = FreeOf(free_before_);
  if (asking.empty() || FreeOf(free_after_).empty()) return;
  const Plot plot(before_, after_);
  for (const auto& [from, to, distance, rival] : FindNeighbours(plot.before, plot.after, asking)) {
    if (free_after_[to] && rival > margin * margin * distance && (!are_kin || are_kin(from, to)))
      Pair(from, to);
  }
}

bool Alignment::IsShuffled() const {
  Indices order = successors_;
  std::erase(order, kUnpaired);
  std::size_t reversals = 0;
  for (std::size_t i = 1; i < order.size(); ++i) reversals += order[i] < order[i - 1] ? 1 : 0;
  return reversals > 1 + order.size() / 4;
}

void Alignment::PairSharing(Kinship are_kin) {
  const std::size_t all = before_.size() + after_.size();
  if (FreeOf(free_before_).size() * all > kWeighedFreely + kWeighedPerItem * all) return;
  const auto distance = [&](std::size_t from, std::size_t to) {
    return before_[from]->DistanceTo(*after_[to]).differing;
  };
  for (std::size_t from = 0; from < before_.size(); ++from) {
    if (!free_before_[from]) continue;
    const std::size_t to =
        OnlyNearest(after_.size(), [&](std::size_t other) { return distance(from, other); });
    if (to == kUnpaired || !free_after_[to] || (are_kin && !are_kin(from, to))) continue;
    if (OnlyNearest(before_.size(), [&](std::size_t other) { return distance(other, to); }) ==
        from) {
      Pair(from, to);
    }
  }
}

void Alignment::PairRuns(bool following, Kinship are_kin) {
  // By the first list's index of the pair beside them.
  std::map<std::size_t, std::pair<Indices, Indices>> runs;
  const auto gather = [&](bool first) {
    const std::size_t size = first ? before_.size() : after_.size();
    std::size_t beside = kUnpaired;
    for (std::size_t step = 0; step < size; ++step) {
      const std::size_t i = following ? step : size - 1 - step;
      if ((first ? free_before_ : free_after_)[i]) {
        (first ? runs[beside].first : runs[beside].second).push_back(i);
      } else if ((first ? successors_ : predecessors_)[i] != kUnpaired) {
        beside = first ? i : predecessors_[i];
      }
    }
  };
  gather(true);
  gather(false);
  for (const auto& [beside, run] : runs) {
    if (!run.first.empty() && !run.second.empty()) PairInOrder(run.first, run.second, are_kin);
  }
}

void Alignment::PairInOrder(const Indices& from, const Indices& to, Kinship are_kin) {
  // The usual table for aligning two sequences, of which only a band along the diagonal is filled.
  const std::size_t rows = from.size();
  const std::size_t columns = to.size();
  constexpr std::size_t kSlack = 8;
  const std::size_t surplus = std::max(rows, columns) - std::min(rows, columns);
  const std::size_t reach = std::min(kWeighedPerItem, surplus + kSlack) + columns / rows + 1;
  const auto first_of = [&](std::size_t row) {
    return std::max(row * columns / rows, reach) - reach;
  };
  const auto last_of = [&](std::size_t row) {
    return std::min(row * columns / rows + reach, columns);
  };
  const std::size_t width = 2 * reach + 1;

  std::vector<Move> steps((rows + 1) * width);
  // The best so far that ends at each column, in the latest row that has reached it.
  std::vector<Score> scores(columns + 1);
  for (std::size_t row = 1; row <= rows; ++row) {
    const std::size_t first = first_of(row);
    const std::size_t last_above = last_of(row - 1);
    std::optional<Score> diagonal;
    if (first > first_of(row - 1)) diagonal = scores[first - 1];
    for (std::size_t column = first; column <= last_of(row); ++column) {
      const std::optional<Score> above =
          column <= last_above ? std::optional(scores[column]) : std::nullopt;
      std::optional<Score> best = above;
      Move& step = steps[row * width + column - first];
      const auto offer = [&](const Score& score, Move how) {
        if (best && *best <= score) return;
        best = score;
        step = how;
      };
      if (column > first) offer(scores[column - 1], Move::kSkipAfter);
      if (diagonal && (!are_kin || are_kin(from[row - 1], to[column - 1]))) {
        const Content::Distance added = before_[from[row - 1]]->DistanceTo(*after_[to[column - 1]]);
        const auto& [pairs, sum] = *diagonal;
        offer({pairs - 1, {sum.differing + added.differing, sum.gap + added.gap}}, Move::kPair);
      }
      scores[column] = *best;
      diagonal = above;
    }
  }
  for (std::size_t row = rows, column = columns; row != 0 && column != 0;) {
    const Move step = steps[row * width + column - first_of(row)];
    if (step == Move::kPair) {
      Pair(from[row - 1], to[column - 1]);
      doubtful_[from[row - 1]] = rows > 1 || columns > 1;
    }
    row -= step != Move::kSkipAfter ? 1 : 0;
    column -= step != Move::kSkipBefore ? 1 : 0;
  }
}

std::vector<std::size_t> AlignValues(std::span<const Value> before, std::span<const Value> after) {
  if (before.size() == 1 && after.size() == 1) return {0};
  std::vector<Content> contents(before.size() + after.size());
  Alignment::List first;
  Alignment::List second;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const bool is_first = i < before.size();
    contents[i].Add(0, is_first ? before[i] : after[i - before.size()], false, {});
    contents[i].Seal();
    (is_first ? first : second).push_back(&contents[i]);
  }
  if (HaveMovedTogether(first, second)) {
    std::vector<std::size_t> in_place(first.size());
    std::iota(in_place.begin(), in_place.end(), 0);
    return in_place;
  }
  Alignment alignment(first, second);
  alignment.PairEqual();
  alignment.PairAlike();
  return alignment.Successors();
}

}  // namespace warren::detail
