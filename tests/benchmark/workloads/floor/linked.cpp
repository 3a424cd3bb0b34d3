// Arrays by slot. A handle is a slot and its version, and each link adds to its target's tally.

#include "scenario/linked.h"

#include <algorithm>
#include <utility>

namespace bench {
namespace {

class FloorLinks {
 public:
  struct Handle {
    std::uint32_t slot = 0;
    std::uint32_t version = 0;
  };

  FloorLinks(const Setup& /*setup*/, Job job) : job_(job) {}

  Handle Create(Mass mass) {
    const Handle handle = Create(mass, {});
    targets_ = std::max<std::size_t>(targets_, handle.slot + 1);
    return handle;
  }
  Handle Create(Mass mass, Handle target) {
    if (free_ == kNoSlot) {
      free_ = static_cast<std::uint32_t>(masses_.size());
      masses_.emplace_back();
      tallies_.emplace_back();
      links_.emplace_back();
      versions_.push_back(1);
    }
    const std::uint32_t slot = std::exchange(free_, kNoSlot);
    masses_[slot] = mass;
    links_[slot] = target;
    return {slot, versions_[slot]};
  }
  void Link(Handle entity, Handle target) { links_[entity.slot] = target; }
  void Relink(Handle entity, Handle target) { Link(entity, target); }
  /// Another is always created next.
  void Destroy(Handle entity) { ++versions_[free_ = entity.slot]; }

  void Run() {
    if (job_ == Job::kFollow) {
      for (std::size_t i = 0; i < links_.size(); ++i)
        tallies_[i].value += masses_[links_[i].slot].value;
      return;
    }
    std::fill_n(tallies_.begin(), targets_, Tally{});
    for (std::size_t i = targets_; i < links_.size(); ++i) {
      const auto [slot, version] = links_[i];
      tallies_[slot].value += versions_[slot] == version ? masses_[i].value : 0;
    }
  }
  std::uint32_t TallyOf(Handle entity) const { return tallies_[entity.slot].value; }

 private:
  static constexpr std::uint32_t kNoSlot = ~0U;

  Job job_;
  std::vector<Mass> masses_;
  std::vector<Tally> tallies_;
  std::vector<Handle> links_;
  std::vector<std::uint32_t> versions_;
  /// They have the first slots.
  std::size_t targets_ = 0;
  std::uint32_t free_ = kNoSlot;
};

const Enrolment kFloorLinks(LinkedEntries<FloorLinks>("floor"));

}  // namespace
}  // namespace bench
