#include "spawning/instance_match.h"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "warren/detail/fields.h"
#include "warren/value_patch.h"

namespace warren::detail {
namespace {

/// Past this many pairs to weigh, instances are paired in order.
constexpr std::size_t kMostWeighed = 1024;

/// The patch that turns `from` into `to`, but for their `state` fields.
std::string Difference(const Value& from, const Value& to) {
  Value edited = from;
  FollowEdit(edited, from, to, true);
  return Diff(from, edited).bytes;
}

class InstanceMatcher {
 public:
  InstanceMatcher(std::span<const Value> before, std::span<const Value> after)
      : before_(before),
        after_(after),
        matches_(before.size(), kNoInstance),
        taken_(after.size()) {}

  std::vector<std::size_t> Run() {
    PairEqual();
    std::size_t low = 0;
    std::vector<std::size_t> gap;
    for (std::size_t i = 0; i <= before_.size(); ++i) {
      const std::size_t high = i < before_.size() ? matches_[i] : after_.size();
      if (high == kNoInstance) {
        gap.push_back(i);
        continue;
      }
      if (!gap.empty()) PairAlike(gap, low, high);
      gap.clear();
      low = high;
    }
    return matches_;
  }

 private:
  void Pair(std::size_t from, std::size_t to) {
    if (matches_[from] != kNoInstance || taken_[to]) return;
    matches_[from] = to;
    taken_[to] = true;
  }

  void PairEqual() {
    const Value blank(before_.front().Type());
    // Of several equal ones, each stays in its place if it can.
    for (std::size_t i = 0; i < before_.size() && before_.size() == after_.size(); ++i) {
      if (Difference(before_[i], after_[i]).empty()) Pair(i, i);
    }
    std::multimap<std::string, std::size_t> free;
    for (std::size_t i = 0; i < after_.size(); ++i) {
      if (!taken_[i]) free.emplace(Difference(blank, after_[i]), i);
    }
    for (std::size_t i = 0; i < before_.size(); ++i) {
      if (matches_[i] != kNoInstance) continue;
      const std::string key = Difference(blank, before_[i]);
      const auto found = free.lower_bound(key);
      if (found != free.end() && found->first == key) Pair(i, free.extract(found).mapped());
    }
  }

  void PairAlike(std::span<const std::size_t> gap, std::size_t low, std::size_t high) {
    std::vector<std::size_t> free;
    for (std::size_t i = low; i < high; ++i) {
      if (!taken_[i]) free.push_back(i);
    }
    if (gap.size() == free.size() || gap.size() * free.size() > kMostWeighed) {
      for (std::size_t i = 0; i < std::min(gap.size(), free.size()); ++i) Pair(gap[i], free[i]);
      return;
    }
    std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> pairs;
    for (const std::size_t from : gap) {
      for (const std::size_t to : free) pairs.emplace_back(Distance(from, to), from, to);
    }
    std::sort(pairs.begin(), pairs.end());
    for (const auto& [distance, from, to] : pairs) Pair(from, to);
  }

  std::size_t Distance(std::size_t from, std::size_t to) const {
    return Difference(before_[from], after_[to]).size();
  }

  std::span<const Value> before_;
  std::span<const Value> after_;
  std::vector<std::size_t> matches_;
  std::vector<bool> taken_;
};

}  // namespace

std::vector<std::size_t> MatchInstances(std::span<const Value> before,
                                        std::span<const Value> after) {
  if (before.empty()) return {};
  if (before.size() == 1 && after.size() == 1) return {0};
  return InstanceMatcher(before, after).Run();
}

}  // namespace warren::detail
