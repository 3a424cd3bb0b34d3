// Plain is systems, the entity's own calls and observers. Tuned is refs, and the C calls with a
// component id that is looked up once.

#include "scenario/flat.h"

#include "flecs/flecs_trial.h"

namespace bench {
namespace {

class FlecsCrowd : public FlecsTrial {
 public:
  std::uint64_t Checksum() override { return FlatChecksum(handles_, Getter()); }

 protected:
  FlecsCrowd(const Setup& setup, Crowd crowd) {
    world_.component<Burning>().add(flecs::DontFragment);
    for (std::size_t i = 0; i < setup.entities; ++i) {
      const flecs::entity entity = world_.entity();
      handles_.push_back(entity);
      Furnish(crowd, i, Adder(entity));
      if (crowd == Crowd::kScattered) FurnishTraits(i, Adder(entity));
    }
  }
};

/// The two kinds of callback that the manual shows.
enum class Loop : std::uint8_t { kEach, kRun };

template <Loop kLoop>
class FlecsSystems : public FlecsCrowd {
 public:
  void Step() override { world_.progress(kDt); }

 protected:
  using FlecsCrowd::FlecsCrowd;

  void AddMove() {
    Add<Position, const Velocity>([](Position& p, const Velocity& v) { Move(p, v, kDt); });
  }
  void AddCount() {
    Add<Counter>([](Counter& counter) { Count(counter); });
  }
  void AddWound() {
    Add<Health, const Damage>([](Health& h, const Damage& d) { Wound(h, d); });
  }

  template <class... T>
  void Add(auto work) {
    if constexpr (kLoop == Loop::kRun) {
      world_.system<T...>().run(OverColumns<T...>(work));
    } else {
      world_.system<T...>().each(work);
    }
  }
};

template <Loop kLoop>
class FlecsGame : public FlecsSystems<kLoop> {
 public:
  FlecsGame(const Setup& setup, Crowd crowd) : FlecsSystems<kLoop>(setup, crowd) {
    this->AddMove();
    if (crowd != Crowd::kMixed) return;
    this->AddCount();
    this->template Add<Velocity, const Position, const Counter>(
        [](Velocity& v, const Position& p, const Counter& c) { Steer(v, p, c); });
    this->template Add<Health>([](Health& health) { Revive(health); });
    this->AddWound();
    this->template Add<Sprite, const Health>([](Sprite& s, const Health& h) { Dress(s, h); });
    this->template Add<Pixel, const Position, const Sprite>(
        [](Pixel& x, const Position& p, const Sprite& s) { Draw(x, p, s); });
  }
};

template <Loop kLoop>
class FlecsSmall : public FlecsSystems<kLoop> {
 public:
  explicit FlecsSmall(const Setup& /*setup*/) : FlecsSystems<kLoop>({kSmallCrowd}, Crowd::kMixed) {
    for (int system = 0; system < kSmallSystems; ++system) {
      if (system % 3 == 0) this->AddMove();
      if (system % 3 == 1) this->AddCount();
      if (system % 3 == 2) this->AddWound();
    }
  }
};

class FlecsEvents : public FlecsCrowd {
 public:
  explicit FlecsEvents(const Setup& setup)
      : FlecsCrowd(setup, Crowd::kMixed), targets_(PickAtRandom(handles_)) {
    world_.observer<Health>().event<Hit>().each(
        [](flecs::iter& it, std::size_t /*row*/, Health& health) {
          Take(health, *it.param<Hit>());
        });
  }

  void Step() override {
    std::size_t i = 0;
    if (!kTuned) {
      world_.defer_begin();
      for (const auto target : targets_) {
        world_.event<Hit>().id<Health>().entity(target).ctx(HitNumber(i++)).enqueue();
      }
      world_.defer_end();
      return;
    }
    for (const auto target : targets_) queue_.emplace_back(target, HitNumber(i++));
    const flecs::id_t id = world_.id<Health>();
    for (const auto& [target, hit] : queue_) {
      if (void* health = ecs_get_mut_id(world_, target, id))
        Take(*static_cast<Health*>(health), hit);
    }
    queue_.clear();
  }

 private:
  std::vector<flecs::entity_t> targets_;
  std::vector<std::pair<flecs::entity_t, Hit>> queue_;
};

std::uint32_t IndexOf(flecs::entity_t entity) { return static_cast<std::uint32_t>(entity); }

class FlecsReads : public FlecsCrowd {
 public:
  explicit FlecsReads(const Setup& setup)
      : FlecsCrowd(setup, Crowd::kMixed), targets_(PickAtRandom(handles_)) {
    if (!kTuned) return;
    refs_.resize(IndexOf(handles_.back()) + 1);
    for (const auto entity : handles_) {
      refs_.at(IndexOf(entity)) = ecs_ref_init_id(world_, entity, world_.id<Position>());
    }
  }

  void Step() override {
    std::uint64_t sum = 0;
    if (kTuned) {
      const flecs::id_t id = world_.id<Position>();
      for (const auto target : targets_) {
        sum +=
            Reading(*static_cast<Position*>(ecs_ref_get_id(world_, &refs_[IndexOf(target)], id)));
      }
    } else {
      for (const auto target : targets_) sum += Reading(Wrap(target).get<Position>());
    }
    total_ += sum;
  }
  std::uint64_t Checksum() override { return total_; }

 private:
  std::vector<flecs::entity_t> targets_;
  /// By the handle's index.
  std::vector<ecs_ref_t> refs_;
  std::uint64_t total_ = 0;
};

class FlecsSparse : public FlecsCrowd {
 public:
  explicit FlecsSparse(const Setup& setup) : FlecsCrowd(setup, Crowd::kMixed) {}

  void Step() override {
    Ignite();
    for (const auto entity : handles_) Wrap(entity).remove<Burning>();
  }
  std::uint64_t Checksum() override {
    const std::uint64_t without = FlecsCrowd::Checksum();
    Ignite();
    return without + FlecsCrowd::Checksum();
  }

 private:
  void Ignite() {
    std::size_t i = 0;
    for (const auto entity : handles_) Wrap(entity).set(BurningNumber(i++));
  }
};

Roster PlainFlat() {
  return {{"W1", "flecs-plain-each", Make<FlecsGame<Loop::kEach>, Crowd::kMovers>},
          {"W1", "flecs-plain-run", Make<FlecsGame<Loop::kRun>, Crowd::kMovers>},
          {"W2", "flecs-plain-each", Make<FlecsGame<Loop::kEach>, Crowd::kMixed>},
          {"W2", "flecs-plain-run", Make<FlecsGame<Loop::kRun>, Crowd::kMixed>},
          {"W8", "flecs-plain", Make<FlecsEvents>},
          {"W9", "flecs-plain", Make<FlecsReads>},
          {"W10", "flecs-plain", Make<FlecsSparse>},
          {"W15", "flecs-plain-each", Make<FlecsGame<Loop::kEach>, Crowd::kScattered>},
          {"W15", "flecs-plain-run", Make<FlecsGame<Loop::kRun>, Crowd::kScattered>},
          {"small", "flecs-plain-each", Make<FlecsSmall<Loop::kEach>>},
          {"small", "flecs-plain-run", Make<FlecsSmall<Loop::kRun>>}};
}

Roster TunedFlat() {
  return {{"W1", "flecs-tuned", Make<FlecsGame<Loop::kRun>, Crowd::kMovers>},
          {"W2", "flecs-tuned", Make<FlecsGame<Loop::kRun>, Crowd::kMixed>},
          {"W8", "flecs-tuned", Make<FlecsEvents>},
          {"W9", "flecs-tuned", Make<FlecsReads>},
          {"W10", "flecs-tuned", Make<FlecsSparse>},
          {"W15", "flecs-tuned", Make<FlecsGame<Loop::kRun>, Crowd::kScattered>},
          {"small", "flecs-tuned", Make<FlecsSmall<Loop::kRun>>}};
}

const Enrolment kFlecsFlat(kTuned ? TunedFlat() : PlainFlat());

}  // namespace
}  // namespace bench
