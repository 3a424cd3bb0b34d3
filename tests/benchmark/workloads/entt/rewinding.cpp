// Keeping a registry in memory, and going back to it.

#include <cstring>
#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include "entt/tree_trial.h"
#include "scenario/changes.h"

namespace bench {
namespace {

/// The tree as handles, since pointers would not survive a snapshot. The newest child is `first`.
struct Relation {
  entt::entity parent = entt::null;
  entt::entity first = entt::null;
  entt::entity next = entt::null;
};

/// The snapshot and its loader, with an archive of raw bytes that keeps its memory.
template <class... Components>
class Snapshot {
 public:
  void Capture(const entt::registry& registry) {
    std::size_t size = 0;
    auto write = [&]<class T>(const T& value) {
      if (size + sizeof(T) > bytes_.size()) bytes_.resize(2 * (size + sizeof(T)));
      std::memcpy(&bytes_[size], &value, sizeof(T));
      size += sizeof(T);
    };
    const entt::snapshot snapshot(registry);
    snapshot.get<entt::entity>(write);
    (snapshot.get<Components>(write), ...);
  }

  void Restore(entt::registry& registry) const {
    // The loader needs an empty registry. This keeps its pages, which a new one would not.
    registry.clear<Components...>();
    registry.storage<entt::entity>().clear();
    auto read = [next = bytes_.data()]<class T>(T& value) mutable {
      std::memcpy(&value, next, sizeof(T));
      next += sizeof(T);
    };
    entt::snapshot_loader loader(registry);
    loader.get<entt::entity>(read);
    (loader.get<Components>(read), ...);
  }

 private:
  std::vector<std::byte> bytes_;
};

/// Copies each pool page by page. A restore rebuilds a pool only if its entities have changed.
template <class... Components>
class PoolCopies {
 public:
  void Capture(entt::registry& registry) {
    const auto& entities = registry.storage<entt::entity>();
    entities_.assign(entities.data(), entities.data() + entities.size());
    living_ = entities.free_list();
    (CapturePool<Components>(registry), ...);
  }

  void Restore(entt::registry& registry) const {
    auto& entities = registry.storage<entt::entity>();
    if (!Holds(entities, entities_)) {
      entities.clear();
      for (const entt::entity entity : entities_) entities.generate(entity);
      entities.start_from(static_cast<entt::entity>(entities_.size()));
    }
    entities.free_list(living_);
    (RestorePool<Components>(registry), ...);
  }

 private:
  static constexpr std::size_t kPage = ENTT_PACKED_PAGE;

  template <class T>
  struct Copy {
    std::vector<entt::entity> owners;
    std::vector<T> values;
  };

  static bool Holds(const entt::sparse_set& pool, const std::vector<entt::entity>& owners) {
    return pool.size() == owners.size() &&
           std::memcmp(pool.data(), owners.data(), owners.size() * sizeof(entt::entity)) == 0;
  }

  template <class T>
  void CapturePool(entt::registry& registry) {
    const auto& pool = registry.storage<T>();
    auto& [owners, values] = std::get<Copy<T>>(copies_);
    owners.assign(pool.data(), pool.data() + pool.size());
    values.resize(pool.size());
    for (std::size_t first = 0; first < values.size(); first += kPage) {
      std::copy_n(pool.raw()[first / kPage], std::min(kPage, values.size() - first),
                  &values[first]);
    }
  }

  template <class T>
  void RestorePool(entt::registry& registry) const {
    auto& pool = registry.storage<T>();
    const auto& [owners, values] = std::get<Copy<T>>(copies_);
    if (!Holds(pool, owners)) {
      pool.clear();
      pool.insert(owners.begin(), owners.end(), values.begin());
      return;
    }
    for (std::size_t first = 0; first < values.size(); first += kPage) {
      std::copy_n(&values[first], std::min(kPage, values.size() - first),
                  pool.raw()[first / kPage]);
    }
  }

  std::vector<entt::entity> entities_;
  std::size_t living_ = 0;
  std::tuple<Copy<Components>...> copies_;
};

template <template <class...> class Keeper>
class EnttRewind : public EnttTree {
 public:
  EnttRewind(const Setup& setup, Mishap mishap) : mishap_(mishap), picker_(setup.entities) {
    Plant(Forest(setup.entities), Order::kDepthFirst,
          [&](const Node& node, entt::entity entity, entt::entity parent) {
            Furnish(node, Adder(entity));
            auto& own = registry_.emplace<Relation>(entity, parent);
            if (parent == entt::null) return;
            own.next = std::exchange(registry_.get<Relation>(parent).first, entity);
            Place(registry_.get<Pose>(entity), node.local, registry_.get<Pose>(parent));
          });
  }

  void Step() override {
    const std::vector<std::uint32_t>& actors = picker_.NextFrame();
    Drift(registry_.get<Local>(handles_[actors[0]]));
    keeper_.Capture(registry_);
    for (const std::uint32_t actor : actors) {
      Drift(registry_.get<Local>(handles_[actor]));
      if (mishap_ == Mishap::kMoves) continue;
      const entt::entity lost = handles_[LastJoint(actor)];
      registry_.get<Relation>(handles_[actor]).first = registry_.get<Relation>(lost).next;
      registry_.destroy(lost);
    }
    keeper_.Restore(registry_);
  }
  std::uint64_t Checksum() override {
    const auto exists = [&](entt::entity entity) { return registry_.valid(entity); };
    return std::ranges::all_of(handles_, exists) ? EnttTree::Checksum() : 0;
  }

 private:
  Mishap mishap_;
  ActorPicker picker_;
  Keeper<Relation, Local, Pose, Team, Bone, Collider, Mesh, Tint> keeper_;
};

template <template <class...> class Keeper>
Roster RewindEntries(std::string_view contestant) {
  return {{"W17", contestant, Make<EnttRewind<Keeper>, Mishap::kMoves>},
          {"revive", contestant, Make<EnttRewind<Keeper>, Mishap::kLosses>}};
}

const Enrolment kEnttRewinding(kTuned ? RewindEntries<PoolCopies>("entt-tuned")
                                      : RewindEntries<Snapshot>("entt-plain"));

}  // namespace
}  // namespace bench
