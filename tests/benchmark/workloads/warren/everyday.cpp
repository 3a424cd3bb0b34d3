#include "scenario/everyday.h"

#include <tuple>

#include "warren/world_trial.h"

namespace bench {
namespace {

/// Each batch of calls ends with a frame, so that work which Warren puts off is timed too.
/// With `kTogether`, an entity gets its components in the call that creates it.
template <bool kTogether>
class WarrenStore : private Stage {
 public:
  using Handle = warren::Entity;

  explicit WarrenStore(const Setup& setup) : Stage(setup, warren::modules::bench_base) {
    world_.Update(kDt);
  }

  void Create(std::span<Handle> handles) {
    const Handle root = world_.Root();
    for (std::size_t i = 0; i < handles.size(); ++i) {
      if constexpr (kTogether) {
        std::tuple<Position, Velocity, Health> parts;
        FurnishNewcomer(i, [&]<class T>(const T& part) { std::get<T>(parts) = part; });
        handles[i] = std::apply([&](auto... each) { return world_.Create(root, each...); }, parts);
      } else {
        handles[i] = world_.Create(root);
        FurnishNewcomer(i, Adder(handles[i]));
      }
    }
    world_.Update(kDt);
  }

  void Destroy(std::span<const Handle> handles) {
    for (const Handle entity : handles) Must(world_.Destroy(entity));
    world_.Update(kDt);
  }

  void Mark(std::span<const Handle> handles) {
    std::uint32_t place = 0;
    for (const Handle entity : handles) Must(world_.Add(entity, Highlight{place++}));
    world_.Update(kDt);
  }

  void Unmark(std::span<const Handle> handles) {
    for (const Handle entity : handles) Must(world_.Remove<Highlight>(entity));
    world_.Update(kDt);
  }

  bool Exists(Handle entity) const { return world_.Exists(entity); }

  template <class T>
  const T* Find(Handle entity) const {
    return world_.Get<T>(entity);
  }
};

const Enrolment kWarrenEveryday(EverydayEntries<WarrenStore<false>>("warren"));
const Enrolment kWarrenTogether({{"W12", "warren-together", Make<Fill<WarrenStore<true>>>},
                                 {"refill", "warren-together", Make<Refill<WarrenStore<true>>>}});

}  // namespace
}  // namespace bench
