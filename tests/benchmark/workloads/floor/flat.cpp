// Plain arrays, one set for each set of components. A handle is an index, and is never checked.

#include "scenario/flat.h"

#include <array>

#include "floor/columns.h"
#include "harness/trial.h"

namespace bench {
namespace {

class FloorCrowd : public Trial {
 public:
  FloorCrowd(const Setup& setup, Crowd crowd) {
    for (std::size_t i = 0; i < setup.entities; ++i) {
      const std::size_t set = SetOf(crowd, i);
      handles_.push_back(
          static_cast<std::uint32_t>(sets_[set].Of<Position>().size() * kSets + set));
      Furnish(crowd, i, [&](const auto& component) { sets_[set].Push(component); });
    }
  }

  void Step() override {
    Each<Position, Velocity>([](Position& p, const Velocity& v) { Move(p, v, kDt); });
  }
  std::uint64_t Checksum() override {
    return FlatChecksum(handles_, [&]<class T>(std::uint32_t handle, std::type_identity<T>) {
      return Find<T>(handle);
    });
  }

 protected:
  template <class T>
  T* Find(std::uint32_t handle) {
    std::vector<T>& column = sets_[handle % kSets].Of<T>();
    return column.empty() ? nullptr : &column[handle / kSets];
  }

  template <class... T>
  void Each(const auto& work) {
    for (Set& set : sets_) {
      if ((set.Of<T>().empty() || ...)) continue;
      [&, count = set.Of<Position>().size()](T* __restrict... columns) {
        for (std::size_t row = 0; row < count; ++row) work(columns[row]...);
      }(set.Of<T>().data()...);
    }
  }

  using Set = Columns<Position, Velocity, Counter, Health, Damage, Sprite, Pixel, Burning>;
  std::array<Set, kSets> sets_;
  std::vector<std::uint32_t> handles_;
};

class FloorGame : public FloorCrowd {
 public:
  explicit FloorGame(const Setup& setup) : FloorCrowd(setup, Crowd::kMixed) {}

  void Step() override {
    FloorCrowd::Step();
    Each<Counter>([](auto&... c) { Count(c...); });
    Each<Velocity, Position, Counter>([](auto&... c) { Steer(c...); });
    Each<Health>([](auto&... c) { Revive(c...); });
    Each<Health, Damage>([](auto&... c) { Wound(c...); });
    Each<Sprite, Health>([](auto&... c) { Dress(c...); });
    Each<Pixel, Position, Sprite>([](auto&... c) { Draw(c...); });
  }
};

class FloorSmall : public FloorCrowd {
 public:
  explicit FloorSmall(const Setup& /*setup*/) : FloorCrowd({kSmallCrowd}, Crowd::kMixed) {}

  void Step() override {
    for (int system = 0; system < kSmallSystems; ++system) {
      if (system % 3 == 0) FloorCrowd::Step();
      if (system % 3 == 1) Each<Counter>([](auto&... c) { Count(c...); });
      if (system % 3 == 2) Each<Health, Damage>([](auto&... c) { Wound(c...); });
    }
  }
};

class FloorEvents : public FloorCrowd {
 public:
  explicit FloorEvents(const Setup& setup)
      : FloorCrowd(setup, Crowd::kMixed), targets_(PickAtRandom(handles_)) {}

  void Step() override {
    std::size_t i = 0;
    for (const std::uint32_t target : targets_) queue_.emplace_back(target, HitNumber(i++));
    for (const auto& [target, hit] : queue_) {
      if (auto* health = Find<Health>(target)) Take(*health, hit);
    }
    queue_.clear();
  }

 private:
  std::vector<std::uint32_t> targets_;
  std::vector<std::pair<std::uint32_t, Hit>> queue_;
};

class FloorReads : public FloorCrowd {
 public:
  explicit FloorReads(const Setup& setup)
      : FloorCrowd(setup, Crowd::kMixed), targets_(PickAtRandom(handles_)) {}

  void Step() override {
    std::uint64_t sum = 0;
    for (const std::uint32_t target : targets_) {
      sum += Reading(sets_[target % kSets].Of<Position>()[target / kSets]);
    }
    total_ += sum;
  }
  std::uint64_t Checksum() override { return total_; }

 private:
  std::vector<std::uint32_t> targets_;
  std::uint64_t total_ = 0;
};

/// A bare sparse set.
class FloorSparse : public FloorCrowd {
 public:
  explicit FloorSparse(const Setup& setup)
      : FloorCrowd(setup, Crowd::kMixed), places_(setup.entities) {}

  void Step() override {
    Ignite();
    for (const std::uint32_t place : places_) {
      places_[dense_.back().first] = place;
      dense_[place] = dense_.back();
      dense_.pop_back();
    }
  }
  std::uint64_t Checksum() override {
    const std::uint64_t without = FloorCrowd::Checksum();
    Ignite();
    for (const auto& [entity, burning] : dense_) sets_[handles_[entity] % kSets].Push(burning);
    return without + FloorCrowd::Checksum();
  }

 private:
  void Ignite() {
    for (std::uint32_t entity = 0; entity < places_.size(); ++entity) {
      places_[entity] = static_cast<std::uint32_t>(dense_.size());
      dense_.emplace_back(entity, BurningNumber(entity));
    }
  }

  std::vector<std::uint32_t> places_;
  std::vector<std::pair<std::uint32_t, Burning>> dense_;
};

// No system reads W15's traits, so its floor is W1's.
const Enrolment kFloorFlat({{"W1", "floor", Make<FloorCrowd, Crowd::kMovers>},
                            {"W2", "floor", Make<FloorGame>},
                            {"W8", "floor", Make<FloorEvents>},
                            {"W9", "floor", Make<FloorReads>},
                            {"W10", "floor", Make<FloorSparse>},
                            {"W15", "floor", Make<FloorCrowd, Crowd::kMovers>},
                            {"small", "floor", Make<FloorSmall>}});

}  // namespace
}  // namespace bench
