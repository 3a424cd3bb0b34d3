// Plain is systems with `each`, the entity's own calls and observers. Tuned is systems that loop
// over columns, refs, and the C calls with a component id that is looked up once.

#include "scenario/flat.h"

#include "flecs/flecs_trial.h"

namespace bench {
namespace {

class FlecsCrowd : public FlecsTrial {
 public:
  std::uint64_t Checksum() override { return FlatChecksum(handles_, Getter()); }

 protected:
  FlecsCrowd(const Setup& setup, Crowd crowd, bool tuned) : tuned_(tuned) {
    world_.component<Burning>().add(flecs::DontFragment);
    for (std::size_t i = 0; i < setup.entities; ++i) {
      const flecs::entity entity = world_.entity();
      handles_.push_back(entity);
      Furnish(crowd, i, Adder(entity));
    }
  }

  bool tuned_;
};

class FlecsSystems : public FlecsCrowd {
 public:
  FlecsSystems(const Setup& setup, Crowd crowd, bool tuned) : FlecsCrowd(setup, crowd, tuned) {
    Add<Position, const Velocity>([](Position& p, const Velocity& v) { Move(p, v, kDt); });
    if (crowd == Crowd::kMovers) return;
    Add<Counter>([](Counter& counter) { Count(counter); });
    Add<Velocity, const Position, const Counter>(
        [](Velocity& v, const Position& p, const Counter& c) { Steer(v, p, c); });
    Add<Health>([](Health& health) { Revive(health); });
    Add<Health, const Damage>([](Health& h, const Damage& d) { Wound(h, d); });
    Add<Sprite, const Health>([](Sprite& s, const Health& h) { Dress(s, h); });
    Add<Pixel, const Position, const Sprite>(
        [](Pixel& x, const Position& p, const Sprite& s) { Draw(x, p, s); });
  }

  void Step() override { world_.progress(kDt); }

 private:
  template <class... T>
  void Add(auto work) {
    if (tuned_) {
      world_.system<T...>().run(OverColumns<T...>(work));
    } else {
      world_.system<T...>().each(work);
    }
  }
};

class FlecsEvents : public FlecsCrowd {
 public:
  FlecsEvents(const Setup& setup, bool tuned)
      : FlecsCrowd(setup, Crowd::kMixed, tuned), targets_(PickAtRandom(handles_)) {
    world_.observer<Health>().event<Hit>().each(
        [](flecs::iter& it, std::size_t /*row*/, Health& health) {
          Take(health, *it.param<Hit>());
        });
  }

  void Step() override {
    std::size_t i = 0;
    if (!tuned_) {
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
  FlecsReads(const Setup& setup, bool tuned)
      : FlecsCrowd(setup, Crowd::kMixed, tuned), targets_(PickAtRandom(handles_)) {
    if (!tuned) return;
    refs_.resize(IndexOf(handles_.back()) + 1);
    for (const auto entity : handles_) {
      refs_.at(IndexOf(entity)) = ecs_ref_init_id(world_, entity, world_.id<Position>());
    }
  }

  void Step() override {
    std::uint64_t sum = 0;
    if (tuned_) {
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
  explicit FlecsSparse(const Setup& setup) : FlecsCrowd(setup, Crowd::kMixed, false) {}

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

}  // namespace

Roster FlecsFlat() {
  return {{"W1", "flecs-plain", Make<FlecsSystems, Crowd::kMovers, false>},
          {"W1", "flecs-tuned", Make<FlecsSystems, Crowd::kMovers, true>},
          {"W2", "flecs-plain", Make<FlecsSystems, Crowd::kMixed, false>},
          {"W2", "flecs-tuned", Make<FlecsSystems, Crowd::kMixed, true>},
          {"W8", "flecs-plain", Make<FlecsEvents, false>},
          {"W8", "flecs-tuned", Make<FlecsEvents, true>},
          {"W9", "flecs-plain", Make<FlecsReads, false>},
          {"W9", "flecs-tuned", Make<FlecsReads, true>},
          {"W10", "flecs-plain", Make<FlecsSparse>}};
}

}  // namespace bench
