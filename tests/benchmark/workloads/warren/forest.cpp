#include "scenario/forest.h"

#include "bench_blow.module.h"
#include "bench_idle.module.h"
#include "bench_paint.module.h"
#include "bench_place.module.h"
#include "warren/components.warren.h"
#include "warren/save.h"
#include "warren/scene.h"
#include "warren/world_trial.h"

namespace bench {
namespace {

using warren::Entity;
namespace modules = warren::modules;

class WarrenTree : public WorldTrial {
 public:
  WarrenTree(const Setup& setup, ModuleGetter systems, Shape shape) : WorldTrial(setup, systems) {
    if (shape == Forest) {
      Must(world_.Add<Local>(handles_.emplace_back(world_.Root())));
      for (std::size_t actor = 0; actor < ActorCount(setup.entities); ++actor) List(Spawn(actor));
      return;
    }
    for (const Node& node : shape(setup.entities)) {
      handles_.push_back(handles_.empty() ? world_.Root() : world_.Create(handles_[node.parent]));
      Must(world_.Add(handles_.back(), node.local));
    }
  }

  std::uint64_t Checksum() override { return TreeChecksum(handles_, Getter()); }

 protected:
  Entity Spawn(std::size_t actor) {
    const Entity entity = *world_.SpawnEntityFromTemplate("Actor", world_.Root());
    const Node root = ActorRoot(actor);
    *world_.Modify<Local>(entity) = root.local;
    world_.Modify<Team>(entity)->value = root.value;
    return entity;
  }

 private:
  void List(Entity entity) {
    handles_.push_back(entity);
    for (const Entity child : world_.Children(entity)) List(child);
  }
};

class WarrenPlace : public WarrenTree {
 public:
  WarrenPlace(const Setup& setup, Shape shape) : WarrenTree(setup, modules::bench_place, shape) {}

  void Step() override {
    Drift(*world_.Modify<Local>(world_.Root()));
    world_.Update(kDt);
  }
};

/// W3 with the built-in components and the scene module's system.
class WarrenScene : public WorldTrial {
 public:
  explicit WarrenScene(const Setup& setup) : WorldTrial(setup, modules::scene) {
    for (const Node& node : Forest(setup.entities)) {
      const Entity entity = handles_.empty() ? world_.Root() : world_.Create(handles_[node.parent]);
      handles_.push_back(entity);
      const Local& local = node.local;
      Must(world_.Add(entity, warren::TransformComponent{local.position, local.rotation}));
      Must(world_.Add<warren::MatrixComponent>(entity));
      FurnishRole(node, [&](const auto& component) { Must(world_.Add(entity, component)); });
    }
  }

  void Step() override {
    Drift(root_);
    world_.Modify<warren::TransformComponent>(world_.Root())->position = root_.position;
    world_.Update(kDt);
  }
  std::uint64_t Checksum() override {
    for (const Entity entity : handles_) {
      const auto transform = *world_.Get<warren::TransformComponent>(entity);
      Must(world_.Add(entity, Pose{world_.Get<warren::MatrixComponent>(entity)->matrix}));
      Must(world_.Add(entity, Local{transform.position, transform.rotation}));
    }
    return TreeChecksum(handles_, Getter());
  }

 private:
  Local root_;
};

class WarrenSpawn : public WarrenTree {
 public:
  explicit WarrenSpawn(const Setup& setup)
      : WarrenTree(setup, modules::bench_place, OnlyRoot), actors_(ActorCount(setup.entities)) {
    // It does not run, but each spawn still links every node to its parent's pose for it.
    Must(world_.SetSystemEnabled("PlaceSystem", false));
  }

  void Step() override {
    SpawnAll();
    for (const Entity actor : actors_) Must(world_.Destroy(actor));
    world_.Update(kDt);
  }
  std::uint64_t Checksum() override {
    SpawnAll();
    return SubtreeChecksum(world_.Root(), Getter(), [&](Entity parent, const auto& visit) {
      for (const Entity child : world_.Children(parent)) {
        if (child != background_) visit(child);
      }
    });
  }

 private:
  void SpawnAll() {
    for (std::size_t actor = 0; actor < actors_.size(); ++actor) actors_[actor] = Spawn(actor);
    world_.Update(kDt);
  }

  std::vector<Entity> actors_;
};

class WarrenChurn : public WarrenPlace {
 public:
  explicit WarrenChurn(const Setup& setup) : WarrenPlace(setup, Forest), churn_(setup.entities) {}

  void Step() override {
    for (const Churn::Edit& edit : churn_.NextFrame()) {
      Must(world_.SetParent(handles_[edit.moved], handles_[edit.parent]));
      const Entity toggled = handles_[edit.toggled];
      Must(edit.add ? world_.Add(toggled, Highlight{edit.moved})
                    : world_.Remove<Highlight>(toggled));
    }
    WarrenPlace::Step();
  }

 private:
  Churn churn_;
};

class WarrenWind : public WarrenTree {
 public:
  explicit WarrenWind(const Setup& setup) : WarrenTree(setup, modules::bench_blow, Forest) {
    Must(world_.Add(world_.Root(), kWind));
  }

  void Step() override {
    Must(world_.Remove<Wind>(world_.Root()));
    world_.Update(kDt);
    Must(world_.Add(world_.Root(), kWind));
    world_.Update(kDt);
  }
};

class WarrenIdle : public WarrenTree {
 public:
  explicit WarrenIdle(const Setup& setup) : WarrenTree(setup, modules::bench_idle, Forest) {
    if (world_.Explain(world_.Root()).size() < 500) Fail("the idle systems are not registered");
  }
};

/// The forest as it was spawned.
class WarrenSave : public WarrenTree {
 public:
  WarrenSave(const Setup& setup, bool snapshot)
      : WarrenTree(setup, modules::bench_place, Forest), snapshot_(snapshot), hash_(world_.Hash()) {
    Save();
  }

  void Step() override { Save(); }
  std::size_t OutputBytes() const override { return bytes_.size(); }
  std::uint64_t Checksum() override {
    Load();
    if (world_.Hash() != hash_) Fail("the world did not load as it was saved");
    return hash_;
  }

 protected:
  void Save() { bytes_ = *warren::SaveToMemory(world_, {.snapshot = snapshot_}); }
  void Load() { Must(warren::LoadFromMemory(world_, bytes_)); }

 private:
  bool snapshot_;
  std::uint64_t hash_;
  std::string bytes_;
};

/// Each load also destroys the forest that is there.
class WarrenLoad : public WarrenSave {
 public:
  using WarrenSave::WarrenSave;

  void Step() override { Load(); }
};

}  // namespace

Roster WarrenForest() {
  return {{"W3", "warren", Make<WarrenPlace, Forest>},
          {"W3", "warren-scene", Make<WarrenScene>},
          {"W4", "warren", Make<WarrenTree, modules::bench_paint, Forest>},
          {"W5", "warren", Make<WarrenSpawn>},
          {"W6", "warren", Make<WarrenChurn>},
          {"W7", "warren", Make<WarrenWind>},
          {"W11", "warren", Make<WarrenPlace, Chain>},
          {"idle", "warren", Make<WarrenIdle>},
          {"save", "warren", Make<WarrenSave, true>},
          {"save", "warren-delta", Make<WarrenSave, false>},
          {"load", "warren", Make<WarrenLoad, true>},
          {"load", "warren-delta", Make<WarrenLoad, false>}};
}

}  // namespace bench
