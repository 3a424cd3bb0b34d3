#include "scenario/forest.h"

#include <array>

#include "entt/placing.h"

namespace bench {
namespace {

class EnttPaint : public EnttTree {
 public:
  explicit EnttPaint(const Setup& setup) : EnttTree(setup, Forest) {}

  void Step() override {
    const auto teams = registry_.view<Team>();
    registry_.view<Tint, Links>().each(
        [&](Tint& tint, const Links& links) { Paint(tint, *Above<Team>(links, teams)); });
  }
};

class EnttCachedPaint : public EnttTree {
 public:
  explicit EnttCachedPaint(const Setup& setup) : EnttTree(setup, Forest) {
    for (const entt::entity leaf : registry_.view<Tint>()) {
      Adder(leaf)(ActorTeam{Above<Team>(links_.get(leaf), registry_.view<Team>())});
    }
  }

  void Step() override {
    EachPacked<Tint, ActorTeam>(registry_.group<Tint, ActorTeam>().size(),
                                [](Tint& tint, ActorTeam actor) { Paint(tint, *actor.team); });
  }
};

/// EnTT has no templates, so a function builds each actor from the skeleton's table. When tuned, it
/// finds each storage once, and creates and destroys an actor's entities as a range.
class EnttSpawn : public EnttTree {
 public:
  EnttSpawn(const Setup& setup, bool tuned)
      : EnttTree(setup, OnlyRoot), tuned_(tuned), actors_(ActorCount(setup.entities)) {}

  void Step() override {
    SpawnAll();
    for (const entt::entity actor : actors_) {
      Detach(actor);
      tuned_ ? DestroyAsRange(actor) : Destroy(actor);
    }
  }
  std::uint64_t Checksum() override {
    SpawnAll();
    return SubtreeChecksum(Root(), Getter(), [&](entt::entity parent, const auto& visit) {
      EachChild(parent, visit);
    });
  }

 private:
  using Joints = std::array<entt::entity, kActorSize>;

  void SpawnAll() {
    for (std::size_t actor = 0; actor < actors_.size(); ++actor) {
      actors_[actor] = tuned_ ? SpawnAsRange(ActorRoot(actor)) : Spawn(ActorRoot(actor));
    }
  }

  entt::entity Spawn(const Node& root) {
    Joints joints = {Create(root, Root())};
    for (std::size_t i = 1; i < kActorSize; ++i) {
      joints[i] = Create(skeleton_[i], joints[skeleton_[i].parent]);
    }
    return joints[0];
  }

  entt::entity SpawnAsRange(const Node& root) {
    Joints joints;
    registry_.create(joints.begin(), joints.end());
    links_.insert(joints.begin(), joints.end());
    for (std::size_t i = 0; i < kActorSize; ++i) {
      Furnish(i == 0 ? root : skeleton_[i], [&]<class T>(const T& component) {
        std::get<entt::storage_for_t<T>&>(storages_).emplace(joints[i], component);
      });
      Attach(joints[i], i == 0 ? Root() : joints[skeleton_[i].parent]);
    }
    return joints[0];
  }

  void Destroy(entt::entity entity) {
    EachChild(entity, [&](entt::entity child) { Destroy(child); });
    registry_.destroy(entity);
  }

  void DestroyAsRange(entt::entity actor) {
    doomed_.assign(1, actor);
    for (std::size_t next = 0; next < doomed_.size();) {
      EachChild(doomed_[next++], [&](entt::entity child) { doomed_.push_back(child); });
    }
    registry_.destroy(doomed_.begin(), doomed_.end());
  }

  template <class... T>
  using Storages = std::tuple<entt::storage_for_t<T>&...>;

  bool tuned_;
  const Tree& skeleton_ = Skeleton();
  std::vector<entt::entity> actors_;
  std::vector<entt::entity> doomed_;
  Storages<Local, Pose, Team, Bone, Collider, Mesh, Tint> storages_ = {
      registry_.storage<Local>(), registry_.storage<Pose>(),     registry_.storage<Team>(),
      registry_.storage<Bone>(),  registry_.storage<Collider>(), registry_.storage<Mesh>(),
      registry_.storage<Tint>()};
};

template <class Placing>
class EnttChurn : public Placing {
 public:
  explicit EnttChurn(const Setup& setup) : Placing(setup, Forest), churn_(setup.entities) {}

  void Step() override {
    entt::registry& registry = this->registry_;
    const std::vector<entt::entity>& handles = this->handles_;
    auto& highlights = registry.storage<Highlight>();
    for (const Churn::Edit& edit : churn_.NextFrame()) {
      this->Reparent(handles[edit.moved], handles[edit.parent]);
      if (edit.add) {
        highlights.emplace(handles[edit.toggled], edit.moved);
      } else {
        highlights.erase(handles[edit.toggled]);
      }
    }
    Placing::Step();
  }

 private:
  Churn churn_;
};

class EnttWind : public EnttTree {
 public:
  explicit EnttWind(const Setup& setup) : EnttTree(setup, Forest) { Adder(Root())(kWind); }

  void Step() override {
    registry_.erase<Wind>(Root());
    Frame();
    Adder(Root())(kWind);
    Frame();
  }

 private:
  virtual void Frame() {
    const auto winds = registry_.view<Wind>();
    registry_.group<Local, Links>().each([&](Local& local, const Links& links) {
      if (const Wind* wind = Above<Wind>(links, winds)) Blow(local, *wind);
    });
  }
};

class EnttCachedWind : public EnttWind {
 public:
  explicit EnttCachedWind(const Setup& setup) : EnttWind(setup) {
    for (const entt::entity entity : handles_) {
      const entt::entity parent = links_.get(entity).parent;
      Adder(entity)(
          NearestWind{registry_.try_get<Wind>(entity), nullptr,
                      parent != entt::null ? &registry_.get<NearestWind>(parent) : nullptr});
    }
    registry_.on_construct<Wind>().connect<&EnttCachedWind::Note<true>>(*this);
    registry_.on_destroy<Wind>().connect<&EnttCachedWind::Note<false>>(*this);
  }

 private:
  template <bool kAdded>
  void Note(entt::registry& registry, entt::entity entity) {
    registry.get<NearestWind>(entity).own = kAdded ? &registry.get<Wind>(entity) : nullptr;
    stale_ = true;
  }

  void Frame() override {
    const bool stale = std::exchange(stale_, false);
    EachPacked<Local, NearestWind>(handles_.size(), [stale](Local& local, NearestWind& nearest) {
      if (stale) Repair(nearest);
      if (nearest.above != nullptr) Blow(local, *nearest.above);
    });
  }

  bool stale_ = true;
};

}  // namespace

Roster EnttForest() {
  return {{"W3", "entt-plain-sorted", Make<EnttSorted, Forest>},
          {"W3", "entt-plain-recursive", Make<EnttRecursive, Forest>},
          {"W3", "entt-tuned", Make<EnttPointers, Forest>},
          {"W4", "entt-plain", Make<EnttPaint>},
          {"W4", "entt-tuned", Make<EnttCachedPaint>},
          {"W5", "entt-plain", Make<EnttSpawn, false>},
          {"W5", "entt-tuned", Make<EnttSpawn, true>},
          {"W6", "entt-plain-sorted", Make<EnttChurn<EnttSorted>>},
          {"W6", "entt-plain-recursive", Make<EnttChurn<EnttRecursive>>},
          {"W6", "entt-tuned", Make<EnttChurn<EnttLevels>>},
          {"W7", "entt-plain", Make<EnttWind>},
          {"W7", "entt-tuned", Make<EnttCachedWind>},
          {"W11", "entt-plain", Make<EnttSorted, Chain>},
          {"W11", "entt-tuned", Make<EnttPointers, Chain>}};
}

}  // namespace bench
