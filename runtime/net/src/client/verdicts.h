#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

#include "client/staged_frame.h"

namespace warren::net {

/// Tells when a client has the state of all its own entities as of one of the server's frames, and
/// which of its inputs that state follows.
class Verdicts {
 public:
  void Hear(const wire::Values& values) {
    if (values.stamp.serial <= last_ || values.input_applied == 0) return;
    Tally& tally = TallyOf(values.stamp.serial);
    if (!values.has_owned_states && values.owned_states == 0) return;
    tally.expected = values.owned_states;
    tally.input = values.input_applied;
    tally.frame = values.owned_frame;
  }

  /// Call it for all that the mirror applies.
  void Count(const StagedFrame& staged, bool is_frame) {
    const auto own = static_cast<std::uint32_t>(
        std::ranges::count_if(staged.states, [](const auto& state) { return state.second; }));
    if (own == 0) return;
    newest_own_ = std::max(newest_own_, staged.stamp.serial);
    if (!is_frame && staged.stamp.serial > last_) TallyOf(staged.stamp.serial).counted += own;
  }

  /// The number of that input, if there is such a frame since the last call.
  std::optional<std::uint64_t> Take(Serial applied_frame) {
    for (auto entry = tallies_.rbegin(); entry != tallies_.rend() && entry->first >= newest_own_;
         ++entry) {
      const Tally tally = entry->second;
      if (tally.expected != tally.counted || tally.frame > applied_frame) continue;
      last_ = entry->first;
      tallies_.erase(tallies_.begin(), entry.base());
      return tally.input;
    }
    return {};
  }

  /// Whether many frames have come with no verdict, as when the link is too short for the entities.
  bool AreOverdue() const { return tallies_.size() >= kMostFrames; }

 private:
  static constexpr std::size_t kMostFrames = 60;
  struct Tally {
    std::optional<std::uint32_t> expected = {};
    std::uint32_t counted = 0;
    std::uint64_t input = 0;
    Serial frame = 0;
  };

  Tally& TallyOf(Serial serial) {
    if (tallies_.size() > kMostFrames) tallies_.erase(tallies_.begin());
    return tallies_[serial];
  }

  std::map<Serial, Tally> tallies_;
  Serial last_ = 0;
  Serial newest_own_ = 0;
};

}  // namespace warren::net
