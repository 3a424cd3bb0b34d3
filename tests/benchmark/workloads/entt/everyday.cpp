#include "scenario/everyday.h"

#include "entt/registry_trial.h"

namespace bench {
namespace {

/// The registry's own calls.
class EnttStore {
 public:
  using Handle = entt::entity;

  explicit EnttStore(const Setup& /*setup*/) {}
  virtual ~EnttStore() = default;

  virtual void Create(std::span<Handle> handles) {
    for (std::size_t i = 0; i < handles.size(); ++i) {
      const Handle entity = handles[i] = registry_.create();
      FurnishNewcomer(i, [&]<class T>(const T& value) { registry_.emplace<T>(entity, value); });
    }
  }

  virtual void Destroy(std::span<const Handle> handles) {
    for (const Handle entity : handles) registry_.destroy(entity);
  }

  virtual void Mark(std::span<const Handle> handles) {
    std::uint32_t place = 0;
    for (const Handle entity : handles) registry_.emplace<Highlight>(entity, place++);
  }

  virtual void Unmark(std::span<const Handle> handles) {
    for (const Handle entity : handles) registry_.erase<Highlight>(entity);
  }

  bool Exists(Handle entity) const { return registry_.valid(entity); }

  template <class T>
  const T* Find(Handle entity) const {
    return registry_.try_get<T>(entity);
  }

 protected:
  entt::registry registry_;
};

/// Storages that are looked up once.
class EnttDirectStore : public EnttStore {
 public:
  using EnttStore::EnttStore;

  void Create(std::span<Handle> handles) override {
    Storages<Position, Velocity, Health> storages(registry_);
    for (std::size_t i = 0; i < handles.size(); ++i) {
      const Handle entity = handles[i] = registry_.create();
      FurnishNewcomer(i, [&]<class T>(const T& value) { storages.Of<T>().emplace(entity, value); });
    }
  }

  void Mark(std::span<const Handle> handles) override {
    auto& highlights = registry_.storage<Highlight>();
    std::uint32_t place = 0;
    for (const Handle entity : handles) highlights.emplace(entity, place++);
  }

  void Unmark(std::span<const Handle> handles) override {
    auto& highlights = registry_.storage<Highlight>();
    for (const Handle entity : handles) highlights.erase(entity);
  }
};

/// Ranges. It stays out of W12, which is about one entity at a time.
class EnttRangeStore : public EnttDirectStore {
 public:
  using EnttDirectStore::EnttDirectStore;

  void Destroy(std::span<const Handle> handles) override {
    registry_.destroy(handles.begin(), handles.end());
  }

  void Mark(std::span<const Handle> handles) override {
    registry_.insert<Highlight>(handles.begin(), handles.end(), Numbered<Highlight>());
  }

  void Unmark(std::span<const Handle> handles) override {
    registry_.storage<Highlight>().erase(handles.begin(), handles.end());
  }
};

Roster TunedEveryday() {
  Roster entries = EverydayEntries<EnttDirectStore>("entt-tuned");
  entries.push_back({"W13", "entt-tuned-ranges", Make<AddAndRemove<EnttRangeStore>>});
  entries.push_back({"W14", "entt-tuned-ranges", Make<Cull<EnttRangeStore>>});
  return entries;
}

const Enrolment kEnttEveryday(kTuned ? TunedEveryday() : EverydayEntries<EnttStore>("entt-plain"));

}  // namespace
}  // namespace bench
