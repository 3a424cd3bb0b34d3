#include "scenario/flat.h"

#include "bench_game.module.h"
#include "bench_hit.module.h"
#include "bench_move.module.h"
#include "bench_small.module.h"
#include "bench_watch.module.h"
#include "warren/world_trial.h"

namespace bench {
namespace {

using warren::Entity;
namespace modules = warren::modules;

class WarrenCrowd : public WorldTrial {
 public:
  WarrenCrowd(const Setup& setup, ModuleGetter systems, Crowd crowd) : WorldTrial(setup, systems) {
    for (std::size_t i = 0; i < setup.entities; ++i) {
      const Entity entity = handles_.emplace_back(world_.Create(world_.Root()));
      Furnish(crowd, i, Adder(entity));
      if (crowd == Crowd::kScattered) FurnishTraits(i, Adder(entity));
    }
  }

  std::uint64_t Checksum() override { return FlatChecksum(handles_, Getter()); }
};

class WarrenSmall : public WarrenCrowd {
 public:
  explicit WarrenSmall(const Setup& setup)
      : WarrenCrowd({kSmallCrowd, setup.executor}, modules::bench_small, Crowd::kMixed) {}
};

class WarrenEvents : public WarrenCrowd {
 public:
  explicit WarrenEvents(const Setup& setup)
      : WarrenCrowd(setup, modules::bench_hit, Crowd::kMixed), targets_(PickAtRandom(handles_)) {}

  void Step() override {
    warren::EventManager& events = world_.Events();
    std::size_t i = 0;
    for (const Entity target : targets_) events.RegisterEventWithEntity(target, HitNumber(i++));
    world_.Update(kDt);
  }

 private:
  std::vector<Entity> targets_;
};

class WarrenReads : public WarrenCrowd {
 public:
  explicit WarrenReads(const Setup& setup)
      : WarrenCrowd(setup, modules::bench_base, Crowd::kMixed), targets_(PickAtRandom(handles_)) {
    world_.Update(kDt);
  }

  void Step() override {
    std::uint64_t sum = 0;
    for (const Entity target : targets_) sum += Reading(*world_.Get<Position>(target));
    total_ += sum;
  }
  std::uint64_t Checksum() override { return total_; }

 private:
  std::vector<Entity> targets_;
  std::uint64_t total_ = 0;
};

class WarrenSparse : public WarrenCrowd {
 public:
  explicit WarrenSparse(const Setup& setup)
      : WarrenCrowd(setup, modules::bench_base, Crowd::kMixed) {}

  void Step() override {
    Ignite();
    for (const Entity entity : handles_) Must(world_.Remove<Burning>(entity));
    world_.Update(kDt);
  }
  std::uint64_t Checksum() override {
    const std::uint64_t without = WarrenCrowd::Checksum();
    Ignite();
    return without + WarrenCrowd::Checksum();
  }

 private:
  void Ignite() {
    std::size_t i = 0;
    for (const Entity entity : handles_) Must(world_.Add(entity, BurningNumber(i++)));
    world_.Update(kDt);
  }
};

const Enrolment kWarrenFlat(
    {{"W1", "warren", Make<WarrenCrowd, modules::bench_move, Crowd::kMovers>},
     {"W1", "warren-watched", Make<WarrenCrowd, modules::bench_watch, Crowd::kMovers>},
     {"W2", "warren", Make<WarrenCrowd, modules::bench_game, Crowd::kMixed>},
     {"W8", "warren", Make<WarrenEvents>},
     {"W9", "warren", Make<WarrenReads>},
     {"W10", "warren", Make<WarrenSparse>},
     {"W15", "warren", Make<WarrenCrowd, modules::bench_move, Crowd::kScattered>},
     {"small", "warren", Make<WarrenSmall>}});

}  // namespace
}  // namespace bench
