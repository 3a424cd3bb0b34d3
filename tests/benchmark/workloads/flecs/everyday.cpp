#include "scenario/everyday.h"

#include "flecs/flecs_trial.h"

namespace bench {
namespace {

/// The entity's own calls.
class FlecsStore {
 public:
  using Handle = flecs::entity_t;

  explicit FlecsStore(const Setup& /*setup*/) {}
  virtual ~FlecsStore() = default;

  virtual void Create(std::span<Handle> handles) {
    for (std::size_t i = 0; i < handles.size(); ++i) {
      const flecs::entity entity = world_.entity();
      FurnishNewcomer(i, [&]<class T>(const T& value) { entity.set<T>(value); });
      handles[i] = entity;
    }
  }

  void Destroy(std::span<const Handle> handles) {
    for (const Handle id : handles) Wrap(id).destruct();
  }

  void Mark(std::span<const Handle> handles) {
    std::uint32_t place = 0;
    for (const Handle id : handles) Wrap(id).set(Highlight{place++});
  }

  void Unmark(std::span<const Handle> handles) {
    for (const Handle id : handles) Wrap(id).remove<Highlight>();
  }

  bool Exists(Handle id) const { return world_.is_alive(id); }

  template <class T>
  const T* Find(Handle id) const {
    return Wrap(id).try_get<T>();
  }

 protected:
  flecs::entity Wrap(Handle id) const { return flecs::entity(world_, id); }

  RegisteredWorld world_;
};

/// Creates each entity in its final table, which is looked up once.
class FlecsTableStore : public FlecsStore {
 public:
  using FlecsStore::FlecsStore;

  void Create(std::span<Handle> handles) override {
    ecs_table_t* table = nullptr;
    FurnishNewcomer(0, [&]<class T>(const T& /*value*/) {
      table = ecs_table_add_id(world_, table, world_.id<T>());
    });
    for (std::size_t i = 0; i < handles.size(); ++i) {
      const flecs::entity entity = Wrap(ecs_new_w_table(world_, table));
      FurnishNewcomer(i, [&]<class T>(const T& value) { entity.get_mut<T>() = value; });
      handles[i] = entity;
    }
  }
};

const Enrolment kFlecsEveryday(kTuned ? EverydayEntries<FlecsTableStore>("flecs-tuned")
                                      : EverydayEntries<FlecsStore>("flecs-plain"));

}  // namespace
}  // namespace bench
