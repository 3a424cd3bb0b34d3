// An excerpt has *runs* of adjacent siblings, with gaps between them. Each run is looked for in the
// new version: by those of its nodes that are still recognisable, by a change that they have all
// undergone, or else by where it stood.

#include "spawning/node_candidates.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "spawning/node_contents.h"

namespace warren::detail {
namespace {

/// A position among siblings, or the difference of two.
using Rank = std::int64_t;

/// Finds the one sibling that has a key.
class SoleHolders {
 public:
  void Add(std::uint64_t key, Rank rank) {
    const auto [entry, is_new] = ranks_.try_emplace(key, rank);
    if (!is_new) entry->second.reset();
  }
  std::optional<Rank> Of(std::uint64_t key) const {
    const auto found = ranks_.find(key);
    return found != ranks_.end() ? found->second : std::nullopt;
  }

 private:
  std::unordered_map<std::uint64_t, std::optional<Rank>> ranks_;
};

class CandidateFinder {
 public:
  CandidateFinder(const Siblings& excerpt, const Siblings& whole)
      : excerpt_(excerpt), whole_(whole), count_(std::ssize(whole.numbers)) {}

  std::vector<std::uint32_t> Find() {
    Recognise();
    if (kept_.empty() || kept_.back().rank + 1 == std::ssize(kept_)) return All();
    OfferRenamed();
    std::vector<Run> runs;
    for (Run rest = kept_; !rest.empty(); rest = rest.subspan(runs.back().size())) {
      std::size_t size = 1;
      while (size < rest.size() && rest[size].rank == rest[size - 1].rank + 1) ++size;
      runs.push_back(rest.first(size));
    }
    if (!std::all_of(runs.begin(), runs.end(), IsMostlyFound) && !Trace(runs)) return All();
    for (const Run run : runs) OfferRun(run);
    return Offered();
  }

 private:
  struct Kept {
    std::uint32_t number;
    Rank rank;
    /// Where it is now, if that is known.
    std::optional<Rank> found;
  };
  using Run = std::span<Kept>;
  /// The first and the last rank, which may lie beyond the siblings.
  using Range = std::pair<Rank, Rank>;

  std::vector<std::uint32_t> All() const { return {whole_.numbers.begin(), whole_.numbers.end()}; }

  void Offer(Rank first, Rank last) { offers_.emplace_back(first, last); }

  /// Their numbers, each once and in order.
  std::vector<std::uint32_t> Offered() {
    std::sort(offers_.begin(), offers_.end());
    std::vector<std::uint32_t> numbers;
    Rank next = 0;
    for (const auto& [first, last] : offers_) {
      for (next = std::max(next, first); next <= std::min(last, count_ - 1); ++next)
        numbers.push_back(whole_.numbers[next]);
    }
    return numbers;
  }

  void Recognise() {
    SoleHolders by_name;
    SoleHolders by_content;
    SoleHolders by_both;
    for (Rank rank = 0; rank < count_; ++rank) {
      const std::uint32_t number = whole_.numbers[rank];
      const std::uint64_t name = TypeIdOf(whole_.prefab.NameOf(number - 1));
      by_name.Add(name, rank);
      by_content.Add(whole_.contents[number].Digest(), rank);
      by_both.Add(MixHashes(name, whole_.contents[number].Digest()), rank);
    }
    for (const std::uint32_t number : excerpt_.numbers) {
      const Prefab::Node& node = excerpt_.prefab.nodes[number - 1];
      const Prefab::Place& place = excerpt_.prefab.places[number - 1];
      const std::uint64_t digest = excerpt_.contents[number].Digest();
      std::optional<Rank> found = by_both.Of(MixHashes(TypeIdOf(node.name), digest));
      if (!found && !node.name.empty()) found = by_name.Of(TypeIdOf(node.name));
      if (!found && place.sole_content) found = by_content.Of(digest);
      if (found) Offer(*found, *found);
      if (!node.bygone) kept_.push_back({number, place.rank, found});
    }
  }

  /// Either version may be the later one.
  void OfferRenamed() {
    std::unordered_set<std::string_view> names;
    std::unordered_set<std::string_view> earlier_names;
    for (const std::uint32_t number : excerpt_.numbers) {
      const Prefab::Node& node = excerpt_.prefab.nodes[number - 1];
      names.insert(node.name);
      earlier_names.insert(node.renamed_from.begin(), node.renamed_from.end());
    }
    for (Rank rank = 0; rank < count_; ++rank) {
      const Prefab::Node& node = whole_.prefab.nodes[whole_.numbers[rank] - 1];
      if (earlier_names.contains(node.name) ||
          std::any_of(node.renamed_from.begin(), node.renamed_from.end(),
                      [&](const std::string& name) { return names.contains(name); })) {
        Offer(rank, rank);
      }
    }
  }

  static bool IsMostlyFound(Run run) {
    return 2 * std::count_if(run.begin(), run.end(),
                             [](const Kept& kept) { return kept.found.has_value(); }) >
           std::ssize(run);
  }

  /// Where the nodes can be, if siblings have only come or only gone.
  Range Reach(Run run) const {
    const Rank growth = count_ - (kept_.back().rank + 1);
    return {run.front().rank + std::min<Rank>(growth, 0),
            run.back().rank + std::max<Rank>(growth, 0)};
  }

  /// For each kept node, the rank of one that it has become, or `kUnpaired`.
  struct Trail {
    auto Lost() const { return std::count(successors.begin(), successors.end(), kUnpaired); }

    std::vector<std::size_t> equals;
    /// Those, and the ones that have changed in one way.
    std::vector<std::size_t> successors;
  };

  /// Going `backwards` hides the siblings' order, so that only their likeness counts.
  Trail Follow(bool backwards) const {
    std::vector<std::uint32_t> sought;
    for (const Kept& kept : kept_) sought.push_back(kept.number);
    if (backwards) std::reverse(sought.begin(), sought.end());
    Alignment::List before;
    Alignment::List after;
    for (const std::uint32_t number : sought) before.push_back(&excerpt_.contents[number]);
    for (const std::uint32_t number : whole_.numbers) after.push_back(&whole_.contents[number]);
    Alignment alignment(std::move(before), std::move(after));
    const auto so_far = [&] {
      std::vector<std::size_t> ranks = alignment.Successors();
      if (backwards) std::reverse(ranks.begin(), ranks.end());
      return ranks;
    };
    alignment.PairEqual();
    std::vector<std::size_t> equals = so_far();
    alignment.PairDrifted([&](std::size_t from, std::size_t to) {
      return AreKin(excerpt_.prefab.nodes[sought[from] - 1],
                    whole_.prefab.nodes[whole_.numbers[to] - 1]);
    });
    return {std::move(equals), so_far()};
  }

  /// Whether most of each run is still there, unchanged or changed in one way. If so, the changed
  /// nodes are found. An unchanged one that is not yet may be any of its equals.
  bool Trace(std::span<const Run> runs) {
    // A short row of a grid fits as well one step along, so order must explain more to be believed.
    const Trail by_order = Follow(false);
    const Trail by_likeness = Follow(true);
    const auto& [equals, successors] =
        by_order.Lost() < by_likeness.Lost() ? by_order : by_likeness;
    auto next = successors.begin();
    for (const Run run : runs) {
      const auto lost = std::count(next, next + std::ssize(run), kUnpaired);
      if (2 * lost > std::ssize(run) && !IsMostlyFound(run)) return false;
      next += std::ssize(run);
    }
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      if (kept_[i].found || successors[i] == equals[i]) continue;
      const auto rank = static_cast<Rank>(successors[i]);
      kept_[i].found = rank;
      Offer(rank, rank);
    }
    return true;
  }

  /// Whether it was found beside a neighbour, and so has not been moved by itself.
  static bool IsLandmark(Run run, std::size_t i) {
    return run[i].found && ((i != 0 && run[i - 1].found == *run[i].found - 1) ||
                            (i + 1 < run.size() && run[i + 1].found == *run[i].found + 1));
  }

  /// Offers what now stands where the run's nodes stood.
  void OfferRun(Run run) {
    std::vector<std::size_t> landmarks;
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (IsLandmark(run, i)) landmarks.push_back(i);
    }
    // Its nodes have been scattered, so their places say nothing.
    if (IsMostlyFound(run) && 4 * landmarks.size() < run.size()) return;
    std::optional<Rank> left;
    if (run.front().rank == 0) left = -1;
    std::size_t first = 0;
    for (const std::size_t i : landmarks) {
      OfferBetween(run.subspan(first, i - first), left, run[i].found);
      left = run[i].found;
      first = i + 1;
    }
    const bool is_last = &run.back() == &kept_.back();
    OfferBetween(run.subspan(first), left, is_last ? std::optional(count_) : std::nullopt);
  }

  /// `left` and `right` are where the stretch's neighbours are now, if that is known.
  void OfferBetween(Run stretch, std::optional<Rank> left, std::optional<Rank> right) {
    if (stretch.empty()) return;
    if (left && right && *left < *right) return Offer(*left + 1, *right - 1);
    if (left) Offer(*left + 1, *left + std::ssize(stretch));
    if (right) Offer(*right - std::ssize(stretch), *right - 1);
    if (!left && !right) offers_.push_back(Reach(stretch));
  }

  const Siblings& excerpt_;
  const Siblings& whole_;
  Rank count_;
  /// The excerpt's siblings, apart from bygone ones.
  std::vector<Kept> kept_;
  std::vector<Range> offers_;
};

}  // namespace

std::vector<std::uint32_t> CandidatesFor(const Siblings& excerpt, const Siblings& whole) {
  return CandidateFinder(excerpt, whole).Find();
}

}  // namespace warren::detail
