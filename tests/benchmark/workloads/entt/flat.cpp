// Plain is views, the registry's own calls and the dispatcher. Tuned is owning groups, read page by
// page, and storages that are looked up once.

#include "scenario/flat.h"

#include <entt/signal/dispatcher.hpp>

#include "entt/registry_trial.h"

namespace bench {
namespace {

constexpr auto kMove = [](Position& p, const Velocity& v) { Move(p, v, kDt); };

class EnttCrowd : public RegistryTrial {
 public:
  EnttCrowd(const Setup& setup, Crowd crowd) {
    for (std::size_t i = 0; i < setup.entities; ++i) {
      Furnish(crowd, i, Adder(handles_.emplace_back(registry_.create())));
    }
  }

  void Step() override { registry_.view<Position, const Velocity>().each(kMove); }
  std::uint64_t Checksum() override { return FlatChecksum(handles_, Getter()); }
};

class EnttGroupedMove : public EnttCrowd {
 public:
  explicit EnttGroupedMove(const Setup& setup) : EnttCrowd(setup, Crowd::kMovers) {}

  void Step() override {
    EachPacked<Position, Velocity>(registry_.group<Position, Velocity>().size(), kMove);
  }
};

class EnttGame : public EnttCrowd {
 public:
  explicit EnttGame(const Setup& setup) : EnttCrowd(setup, Crowd::kMixed) {}

  void Step() override {
    EnttCrowd::Step();
    registry_.view<Counter>().each([](Counter& counter) { Count(counter); });
    registry_.view<Velocity, const Position, const Counter>().each(
        [](Velocity& v, const Position& p, const Counter& c) { Steer(v, p, c); });
    registry_.view<Health>().each([](Health& health) { Revive(health); });
    registry_.view<Health, const Damage>().each([](Health& h, const Damage& d) { Wound(h, d); });
    registry_.view<Sprite, const Health>().each([](Sprite& s, const Health& h) { Dress(s, h); });
    registry_.view<Pixel, const Position, const Sprite>().each(
        [](Pixel& x, const Position& p, const Sprite& s) { Draw(x, p, s); });
  }
};

/// A storage can belong to one group only, so each system owns what no earlier one does.
class EnttGroupedGame : public EnttCrowd {
 public:
  explicit EnttGroupedGame(const Setup& setup) : EnttCrowd(setup, Crowd::kMixed) {}

  void Step() override {
    EachPacked<Position, Velocity>(registry_.group<Position, Velocity>().size(), kMove);
    EachPacked<Counter>(registry_.storage<Counter>().size(), [](Counter& c) { Count(c); });
    registry_.group<Counter>(entt::get<Velocity, Position>)
        .each([](const Counter& c, Velocity& v, const Position& p) { Steer(v, p, c); });
    const std::size_t living = registry_.group<Health, Damage, Sprite>().size();
    EachPacked<Health>(living, [](Health& health) { Revive(health); });
    EachPacked<Health, Damage>(living, [](Health& h, const Damage& d) { Wound(h, d); });
    EachPacked<Sprite, Health>(living, [](Sprite& s, const Health& h) { Dress(s, h); });
    registry_.group<Pixel>(entt::get<Position, Sprite>)
        .each([](Pixel& x, const Position& p, const Sprite& s) { Draw(x, p, s); });
  }
};

struct AddressedHit {
  entt::entity target;
  Hit hit;
};

class EnttEvents : public EnttCrowd {
 public:
  EnttEvents(const Setup& setup, bool tuned)
      : EnttCrowd(setup, Crowd::kMixed), tuned_(tuned), targets_(PickAtRandom(handles_)) {
    dispatcher_.sink<AddressedHit>().connect<&EnttEvents::Receive>(*this);
  }

  void Step() override {
    std::size_t i = 0;
    if (!tuned_) {
      for (const auto target : targets_) dispatcher_.enqueue<AddressedHit>(target, HitNumber(i++));
      dispatcher_.update();
      return;
    }
    for (const auto target : targets_) queue_.push_back({target, HitNumber(i++)});
    auto& healths = registry_.storage<Health>();
    for (const auto& [target, hit] : queue_) {
      if (healths.contains(target)) Take(healths.get(target), hit);
    }
    queue_.clear();
  }

 private:
  void Receive(const AddressedHit& event) {
    if (auto* health = registry_.try_get<Health>(event.target)) Take(*health, event.hit);
  }

  bool tuned_;
  std::vector<entt::entity> targets_;
  entt::dispatcher dispatcher_;
  std::vector<AddressedHit> queue_;
};

class EnttReads : public EnttCrowd {
 public:
  EnttReads(const Setup& setup, bool tuned)
      : EnttCrowd(setup, Crowd::kMixed), tuned_(tuned), targets_(PickAtRandom(handles_)) {}

  void Step() override {
    std::uint64_t sum = 0;
    if (tuned_) {
      const auto& positions = registry_.storage<Position>();
      for (const auto target : targets_) sum += Reading(positions.get(target));
    } else {
      for (const auto target : targets_) sum += Reading(registry_.get<Position>(target));
    }
    total_ += sum;
  }
  std::uint64_t Checksum() override { return total_; }

 private:
  bool tuned_;
  std::vector<entt::entity> targets_;
  std::uint64_t total_ = 0;
};

class EnttSparse : public EnttCrowd {
 public:
  EnttSparse(const Setup& setup, bool tuned) : EnttCrowd(setup, Crowd::kMixed), tuned_(tuned) {}

  void Step() override {
    Ignite();
    if (tuned_) {
      auto& burning = registry_.storage<Burning>();
      for (const auto entity : handles_) burning.erase(entity);
    } else {
      for (const auto entity : handles_) registry_.erase<Burning>(entity);
    }
  }
  std::uint64_t Checksum() override {
    const std::uint64_t without = EnttCrowd::Checksum();
    Ignite();
    return without + EnttCrowd::Checksum();
  }

 private:
  void Ignite() {
    std::size_t i = 0;
    if (tuned_) {
      auto& burning = registry_.storage<Burning>();
      for (const auto entity : handles_) burning.emplace(entity, BurningNumber(i++));
    } else {
      for (const auto entity : handles_) registry_.emplace<Burning>(entity, BurningNumber(i++));
    }
  }

  bool tuned_;
};

}  // namespace

Roster EnttFlat() {
  return {{"W1", "entt-plain", Make<EnttCrowd, Crowd::kMovers>},
          {"W1", "entt-tuned", Make<EnttGroupedMove>},
          {"W2", "entt-plain", Make<EnttGame>},
          {"W2", "entt-tuned", Make<EnttGroupedGame>},
          {"W8", "entt-plain", Make<EnttEvents, false>},
          {"W8", "entt-tuned", Make<EnttEvents, true>},
          {"W9", "entt-plain", Make<EnttReads, false>},
          {"W9", "entt-tuned", Make<EnttReads, true>},
          {"W10", "entt-plain", Make<EnttSparse, false>},
          {"W10", "entt-tuned", Make<EnttSparse, true>}};
}

}  // namespace bench
