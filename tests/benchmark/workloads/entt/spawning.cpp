// EnTT has no templates, so a function builds each actor from the skeleton's table.

#include <array>

#include "entt/registry_trial.h"
#include "scenario/forest.h"

namespace bench {
namespace {

/// The manual's linked list of children, with the stable pointers that it recommends.
struct Links {
  static constexpr bool in_place_delete = true;  // NOLINT(readability-identifier-naming)

  entt::entity entity = entt::null;
  Links* parent = nullptr;
  Links* first = nullptr;
  Links* previous = nullptr;
  Links* next = nullptr;
};

class EnttSpawn : public RegistryTrial {
 public:
  explicit EnttSpawn(const Setup& setup) : actors_(ActorCount(setup.entities)) {
    Furnish(Node(), Adder(root_.entity));
  }

  void Step() override {
    SpawnAll();
    for (Links* actor : actors_) {
      if (actor->next != nullptr) actor->next->previous = actor->previous;
      (actor->previous != nullptr ? actor->previous->next : actor->parent->first) = actor->next;
      Destroy(*actor);
    }
  }
  std::uint64_t Checksum() override {
    if (registry_.storage<Local>().size() != 1) return 0;
    SpawnAll();
    return SubtreeChecksum(root_.entity, Getter(), [&](entt::entity parent, const auto& visit) {
      EachChild(links_.get(parent), [&](const Links& child) { visit(child.entity); });
    });
  }

 protected:
  Links& Link(entt::entity entity, Links* parent) {
    Links& own = links_.emplace(entity, entity, parent);
    if (parent == nullptr) return own;
    own.next = std::exchange(parent->first, &own);
    if (own.next != nullptr) own.next->previous = &own;
    return own;
  }

  /// `visit` may destroy the child.
  static void EachChild(const Links& parent, const auto& visit) {
    for (const Links* child = parent.first; child != nullptr;)
      visit(*std::exchange(child, child->next));
  }

  const Tree& skeleton_ = Skeleton();
  entt::storage_for_t<Links>& links_ = registry_.storage<Links>();
  Links& root_ = Link(registry_.create(), nullptr);

 private:
  virtual Links* Spawn(const Node& root) {
    std::array<Links*, kActorSize> joints = {};
    for (std::size_t i = 0; i < kActorSize; ++i) {
      const entt::entity entity = registry_.create();
      Furnish(i == 0 ? root : skeleton_[i], Adder(entity));
      joints[i] = &Link(entity, i == 0 ? &root_ : joints[skeleton_[i].parent]);
    }
    return joints[0];
  }

  virtual void Destroy(const Links& top) { DestroySubtree(top); }

  void DestroySubtree(const Links& top) {
    EachChild(top, [&](const Links& child) { DestroySubtree(child); });
    registry_.destroy(top.entity);
  }

  void SpawnAll() {
    for (std::size_t i = 0; i < actors_.size(); ++i) actors_[i] = Spawn(ActorRoot(i));
  }

  std::vector<Links*> actors_;
};

/// Creates, fills and destroys an actor's entities as ranges, in storages that it finds once.
template <class... Components>
class EnttRangeSpawn : public EnttSpawn {
 public:
  explicit EnttRangeSpawn(const Setup& setup) : EnttSpawn(setup) {
    for (std::uint32_t joint = 0; joint < kActorSize; ++joint) {
      Furnish(skeleton_[joint], [&]<class T>(const T& component) {
        std::get<Part<T>>(parts_).joints.push_back(joint);
        std::get<Part<T>>(parts_).values.push_back(component);
      });
    }
  }

 private:
  using Entities = std::array<entt::entity, kActorSize>;

  /// The joints that have a `T`.
  template <class T>
  struct Part {
    std::vector<std::uint32_t> joints;
    std::vector<T> values;
  };

  Links* Spawn(const Node& root) override {
    Entities entities;
    registry_.create(entities.begin(), entities.end());
    std::get<Part<Local>>(parts_).values[0] = root.local;
    std::get<Part<Team>>(parts_).values[0] = {root.value};
    (Insert<Components>(entities), ...);
    // A range would not reuse the holes of a stable storage.
    std::array<Links*, kActorSize> joints = {&Link(entities[0], &root_)};
    for (std::size_t i = 1; i < kActorSize; ++i)
      joints[i] = &Link(entities[i], joints[skeleton_[i].parent]);
    return joints[0];
  }

  template <class T>
  void Insert(const Entities& entities) {
    const auto& [joints, values] = std::get<Part<T>>(parts_);
    Entities owners;
    const auto end = std::ranges::transform(joints, owners.begin(), [&](std::uint32_t joint) {
                       return entities[joint];
                     }).out;
    storages_.template Of<T>().insert(owners.begin(), end, values.begin());
  }

  void Destroy(const Links& top) override {
    doomed_.clear();
    Doom(top);
    registry_.destroy(doomed_.begin(), doomed_.end());
  }

  void Doom(const Links& top) {
    doomed_.push_back(top.entity);
    EachChild(top, [&](const Links& child) { Doom(child); });
  }

  Storages<Components...> storages_{registry_};
  std::tuple<Part<Components>...> parts_;
  std::vector<entt::entity> doomed_;
};

Roster PlainSpawning() { return {{"W5", "entt-plain", Make<EnttSpawn>}}; }

Roster TunedSpawning() {
  return {{"W5", "entt-tuned", Make<EnttSpawn>},
          {"W5", "entt-tuned-ranges",
           Make<EnttRangeSpawn<Local, Pose, Team, Bone, Collider, Mesh, Tint>>}};
}

const Enrolment kEnttSpawning(kTuned ? TunedSpawning() : PlainSpawning());

}  // namespace
}  // namespace bench
