#include "scenario/linked.h"

#include "flecs/flecs_trial.h"

namespace bench {
namespace {

class FlecsLinks {
 public:
  using Handle = flecs::entity_t;

  Handle Create(Mass mass) { return world_.entity().set(mass).set(Tally{}); }
  void Destroy(Handle entity) { Wrap(entity).destruct(); }
  std::uint32_t TallyOf(Handle entity) const { return Wrap(entity).get<Tally>().value; }

 protected:
  flecs::entity Wrap(Handle id) const { return flecs::entity(world_, id); }
  void ClearTallies() {
    tallies_.each([](Tally& tally) { tally.value = 0; });
  }

  flecs::world world_;
  flecs::query<Tally> tallies_ = world_.query_builder<Tally>().cached().build();
};

/// An exclusive relationship, which gives each target a table of its referrers.
class FlecsPairs : public FlecsLinks {
 public:
  FlecsPairs(const Setup& /*setup*/, Job /*job*/) {}

  using FlecsLinks::Create;
  Handle Create(Mass mass, Handle target) { return world_.entity().set(mass).add(chases_, target); }
  void Relink(Handle entity, Handle target) { Wrap(entity).add(chases_, target); }
  void Run() {
    ClearTallies();
    query_.run([](flecs::iter& it) {
      while (it.next()) {
        const Mass* masses = &it.field<const Mass>(0)[0];
        std::uint32_t sum = 0;
        for (std::size_t row = 0; row < it.count(); ++row) sum += masses[row].value;
        it.pair(1).second().get_mut<Tally>().value = sum;
      }
    });
  }

 private:
  flecs::entity chases_ = world_.entity().add(flecs::Exclusive);
  flecs::query<> query_ =
      world_.query_builder().with<Mass>().with(chases_, flecs::Wildcard).cached().build();
};

/// A `flecs::ref` in a component. To sum, each link adds to its target's tally.
template <class T>
class FlecsRefs : public FlecsLinks {
 public:
  FlecsRefs(const Setup& /*setup*/, Job /*job*/) {}

  using FlecsLinks::Create;
  Handle Create(Mass mass, Handle target) { return world_.entity().set(mass).set(RefTo(target)); }
  void Link(Handle entity, Handle target) { Wrap(entity).set(RefTo(target)); }
  void Relink(Handle entity, Handle target) {
    Wrap(entity).template get_mut<Prey>() = RefTo(target);
  }
  void Run() {
    if constexpr (std::is_same_v<T, Mass>) {
      query_.each([](Prey& prey, Tally& tally) { tally.value += prey.ref->value; });
    } else {
      ClearTallies();
      query_.each([&](Prey& prey, const Mass& mass) {
        if (world_.is_alive(prey.ref.entity())) prey.ref->value += mass.value;
      });
    }
  }

 private:
  struct Prey {
    flecs::ref<T> ref;
  };
  using Own = std::conditional_t<std::is_same_v<T, Mass>, Tally, Mass>;

  Prey RefTo(Handle target) const { return {Wrap(target).template get_ref<T>()}; }

  flecs::query<Prey, Own> query_ = world_.query_builder<Prey, Own>().cached().build();
};

// A relationship that is traversed may have no cycles, so W18 cannot use one.
const Enrolment kFlecsLinks({{"W18", "flecs-plain", Make<FollowLinks<FlecsRefs<Mass>>>},
                             {"W19", "flecs-plain-refs", Make<SumReferrers<FlecsRefs<Tally>>>},
                             {"W19", "flecs-plain-pairs", Make<SumReferrers<FlecsPairs>>}});

}  // namespace
}  // namespace bench
