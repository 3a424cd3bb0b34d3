// Plain is views, the registry's own calls and the dispatcher. Tuned is storages that are looked up
// once, and ranges.

#include <entt/signal/dispatcher.hpp>

#include "entt/crowd_trial.h"

namespace bench {
namespace {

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

struct AddressedHit {
  entt::entity target;
  Hit hit;
};

class EnttEvents : public EnttCrowd {
 public:
  explicit EnttEvents(const Setup& setup)
      : EnttCrowd(setup, Crowd::kMixed), targets_(PickAtRandom(handles_)) {
    dispatcher_.sink<AddressedHit>().connect<&EnttEvents::Receive>(*this);
  }

  void Step() override {
    std::size_t i = 0;
    if (!kTuned) {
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

  std::vector<entt::entity> targets_;
  entt::dispatcher dispatcher_;
  std::vector<AddressedHit> queue_;
};

class EnttReads : public EnttCrowd {
 public:
  explicit EnttReads(const Setup& setup)
      : EnttCrowd(setup, Crowd::kMixed), targets_(PickAtRandom(handles_)) {}

  void Step() override {
    std::uint64_t sum = 0;
    if (kTuned) {
      const auto& positions = registry_.storage<Position>();
      for (const auto target : targets_) sum += Reading(positions.get(target));
    } else {
      for (const auto target : targets_) sum += Reading(registry_.get<Position>(target));
    }
    total_ += sum;
  }
  std::uint64_t Checksum() override { return total_; }

 private:
  std::vector<entt::entity> targets_;
  std::uint64_t total_ = 0;
};

class EnttSparse : public EnttCrowd {
 public:
  EnttSparse(const Setup& setup, bool ranges) : EnttCrowd(setup, Crowd::kMixed), ranges_(ranges) {}

  void Step() override {
    Ignite();
    auto& burning = registry_.storage<Burning>();
    if (ranges_) {
      burning.erase(handles_.begin(), handles_.end());
    } else if (kTuned) {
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
    auto& burning = registry_.storage<Burning>();
    if (ranges_) {
      burning.insert(handles_.begin(), handles_.end(), Numbered<Burning>());
    } else if (kTuned) {
      for (const auto entity : handles_) burning.emplace(entity, BurningNumber(i++));
    } else {
      for (const auto entity : handles_) registry_.emplace<Burning>(entity, BurningNumber(i++));
    }
  }

  bool ranges_;
};

Roster PlainFlat() {
  return {{"W1", "entt-plain-view", Make<EnttCrowd, Crowd::kMovers>},
          {"W2", "entt-plain-view", Make<EnttGame>},
          {"W8", "entt-plain", Make<EnttEvents>},
          {"W9", "entt-plain", Make<EnttReads>},
          {"W10", "entt-plain", Make<EnttSparse, false>},
          {"W15", "entt-plain-view", Make<EnttCrowd, Crowd::kScattered>}};
}

Roster TunedFlat() {
  return {{"W8", "entt-tuned", Make<EnttEvents>},
          {"W9", "entt-tuned", Make<EnttReads>},
          {"W10", "entt-tuned", Make<EnttSparse, false>},
          {"W10", "entt-tuned-ranges", Make<EnttSparse, true>}};
}

const Enrolment kEnttFlat(kTuned ? TunedFlat() : PlainFlat());

}  // namespace
}  // namespace bench
