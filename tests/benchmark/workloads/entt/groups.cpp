// Owning groups. They need signals, so even the tuned entries here use EnTT as it comes. Plain is a
// group's `each`, and tuned reads its storages page by page.

#include "entt/crowd_trial.h"
#include "entt/tree_trial.h"

namespace bench {
namespace {

template <bool kPaged>
class EnttGrouped : public EnttCrowd {
 public:
  using EnttCrowd::EnttCrowd;

  void Step() override {
    const auto group = registry_.group<Position, Velocity>();
    kPaged ? EachPacked<Position, Velocity>(group.size(), kMove) : group.each(kMove);
  }
};

/// A storage can belong to one group only, so each system owns what no earlier one does.
template <bool kPaged>
class EnttGroupedGame : public EnttGrouped<kPaged> {
 public:
  explicit EnttGroupedGame(const Setup& setup) : EnttGrouped<kPaged>(setup, Crowd::kMixed) {}

  void Step() override {
    entt::registry& registry = this->registry_;
    EnttGrouped<kPaged>::Step();
    Each<Counter>([](Counter& counter) { Count(counter); });
    registry.group<Counter>(entt::get<Velocity, Position>)
        .each([](const Counter& c, Velocity& v, const Position& p) { Steer(v, p, c); });
    Each<Health>([](Health& health) { Revive(health); });
    EachLiving([](Health& h, const Damage& d, Sprite& /*sprite*/) { Wound(h, d); });
    EachLiving([](const Health& h, Damage& /*damage*/, Sprite& s) { Dress(s, h); });
    registry.group<Pixel>(entt::get<Position, Sprite>)
        .each([](Pixel& x, const Position& p, const Sprite& s) { Draw(x, p, s); });
  }

 private:
  template <class T>
  void Each(const auto& work) {
    const auto view = this->registry_.template view<T>();
    kPaged ? this->template EachPacked<T>(view.size(), work) : view.each(work);
  }

  void EachLiving(const auto& work) {
    const auto group = this->registry_.template group<Health, Damage, Sprite>();
    kPaged ? this->template EachPacked<Health, Damage, Sprite>(group.size(), work)
           : group.each(work);
  }
};

/// World matrices from a group that is sorted by depth, whose nodes name their parents by handle.
class EnttSorted : public EnttTree {
 public:
  EnttSorted(const Setup& setup, Shape shape) {
    Plant(shape(setup.entities), Order::kDepthFirst,
          [&](const Node& node, entt::entity entity, entt::entity parent) {
            Furnish(node, Adder(entity));
            registry_.emplace<Rank>(entity, node.depth, parent);
          });
    registry_.group<Rank, Local, Pose>().sort<Rank>([](const Rank& a, const Rank& b) {
      return std::pair(a.depth, a.parent) < std::pair(b.depth, b.parent);
    });
  }

  void Step() override {
    Drift(registry_.get<Local>(Root()));
    const auto group = registry_.group<Rank, Local, Pose>();
    group.each([&](const Rank& rank, const Local& local, Pose& pose) {
      Place(pose, local, rank.parent != entt::null ? group.get<Pose>(rank.parent) : kOrigin);
    });
  }

 private:
  struct Rank {
    std::uint32_t depth;
    entt::entity parent;
  };
};

const Enrolment kEnttGroups({{"W1", "entt-plain-group", Make<EnttGrouped<false>, Crowd::kMovers>},
                             {"W1", "entt-tuned", Make<EnttGrouped<true>, Crowd::kMovers>},
                             {"W2", "entt-plain-group", Make<EnttGroupedGame<false>>},
                             {"W2", "entt-tuned", Make<EnttGroupedGame<true>>},
                             {"W3", "entt-plain-sorted", Make<EnttSorted, Forest>},
                             {"W11", "entt-plain-sorted", Make<EnttSorted, Chain>},
                             {"W15", "entt-plain-group",
                              Make<EnttGrouped<false>, Crowd::kScattered>},
                             {"W15", "entt-tuned", Make<EnttGrouped<true>, Crowd::kScattered>}});

}  // namespace
}  // namespace bench
