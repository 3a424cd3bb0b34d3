// Owning groups need EnTT's signals, so the tuned entries are built with those too.

#include "scenario/linked.h"

#include <algorithm>

#include "entt/registry_trial.h"

namespace bench {
namespace {

struct Prey {
  entt::entity who;
};

/// A handle in a component, and an owning group. It has no index: to sum, each link adds to its
/// target's tally.
class EnttLinks {
 public:
  using Handle = entt::entity;

  EnttLinks(const Setup& /*setup*/, Job job) : job_(job) {}

  Handle Create(Mass mass) {
    const Handle entity = registry_.create();
    masses_.emplace(entity, mass);
    tallies_.emplace(entity);
    return entity;
  }
  Handle Create(Mass mass, Handle target) {
    const Handle entity = registry_.create();
    masses_.emplace(entity, mass);
    preys_.emplace(entity, target);
    return entity;
  }
  void Link(Handle entity, Handle target) { preys_.emplace(entity, target); }
  void Relink(Handle entity, Handle target) { preys_.get(entity).who = target; }
  void Destroy(Handle entity) { registry_.destroy(entity); }

  void Run() {
    if (job_ == Job::kFollow) {
      return registry_.group<Prey, Tally>().each([&](const Prey& prey, Tally& tally) {
        if (masses_.contains(prey.who)) tally.value += masses_.get(prey.who).value;
      });
    }
    for (Tally& tally : tallies_) tally.value = 0;
    registry_.group<Prey, Mass>().each([&](const Prey& prey, const Mass& mass) {
      if (tallies_.contains(prey.who)) tallies_.get(prey.who).value += mass.value;
    });
  }
  std::uint32_t TallyOf(Handle entity) const { return tallies_.get(entity).value; }

 protected:
  Job job_;
  entt::registry registry_;
  entt::storage_for_t<Mass>& masses_ = registry_.storage<Mass>();
  entt::storage_for_t<Tally>& tallies_ = registry_.storage<Tally>();
  entt::storage_for_t<Prey>& preys_ = registry_.storage<Prey>();
};

/// For W18, in which nothing moves: the address of the target's component, read page by page.
class EnttPointers : public EnttLinks {
 public:
  using EnttLinks::EnttLinks;

  void Link(Handle entity, Handle target) { pointers_.emplace(entity, &masses_.get(target)); }
  void Run() {
    for (std::size_t first = 0; first < pointers_.size(); first += ENTT_PACKED_PAGE) {
      const Pointer* pointers = pointers_.raw()[first / ENTT_PACKED_PAGE];
      Tally* tallies = tallies_.raw()[first / ENTT_PACKED_PAGE];
      const std::size_t rows = std::min<std::size_t>(ENTT_PACKED_PAGE, pointers_.size() - first);
      for (std::size_t row = 0; row < rows; ++row) tallies[row].value += pointers[row].to->value;
    }
  }

 private:
  struct Pointer {
    const Mass* to;
  };

  entt::storage_for_t<Pointer>& pointers_ = registry_.storage<Pointer>();
};

/// For W19: each target has a list of its referrers, in no order, which the game keeps.
class EnttLists : public EnttLinks {
 public:
  using EnttLinks::EnttLinks;

  Handle Create(Mass mass) {
    const Handle entity = EnttLinks::Create(mass);
    lists_.emplace(entity);
    return entity;
  }
  Handle Create(Mass mass, Handle target) {
    return lists_.get(target).all.emplace_back(EnttLinks::Create(mass, target));
  }
  void Relink(Handle entity, Handle target) {
    Unlist(entity);
    lists_.get(preys_.get(entity).who = target).all.push_back(entity);
  }
  void Destroy(Handle entity) {
    if (preys_.contains(entity)) Unlist(entity);
    registry_.destroy(entity);
  }
  void Run() {
    registry_.view<Chasers, Tally>().each([&](const Chasers& chasers, Tally& tally) {
      std::uint32_t sum = 0;
      for (const Handle chaser : chasers.all) sum += masses_.get(chaser).value;
      tally.value = sum;
    });
  }

 private:
  struct Chasers {
    std::vector<Handle> all;
  };

  void Unlist(Handle entity) {
    const Handle target = preys_.get(entity).who;
    if (!lists_.contains(target)) return;
    std::vector<Handle>& all = lists_.get(target).all;
    *std::find(all.begin(), all.end(), entity) = all.back();
    all.pop_back();
  }

  entt::storage_for_t<Chasers>& lists_ = registry_.storage<Chasers>();
};

const Enrolment kEnttLinks(LinkedEntries<EnttLinks>("entt-plain"));
const Enrolment kEnttCaches({{"W18", "entt-tuned", Make<FollowLinks<EnttPointers>>},
                             {"W19", "entt-tuned-lists", Make<SumReferrers<EnttLists>>}});

}  // namespace
}  // namespace bench
