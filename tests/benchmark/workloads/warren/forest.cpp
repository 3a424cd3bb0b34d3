#include "bench_blow.module.h"
#include "bench_idle.module.h"
#include "bench_paint.module.h"
#include "scenario/changes.h"
#include "warren/scene.h"
#include "warren/tree_trial.h"

namespace bench {
namespace {

using warren::Entity;
namespace modules = warren::modules;

class WarrenPlace : public WarrenTree {
 public:
  WarrenPlace(const Setup& setup, Shape shape) : WarrenTree(setup, modules::scene, shape) {}

  void Step() override {
    DriftNode(0);
    world_.Update(kDt);
  }
};

class WarrenFewMove : public WarrenTree {
 public:
  explicit WarrenFewMove(const Setup& setup)
      : WarrenTree(setup, modules::scene, Forest), picker_(setup.entities) {}

  void Step() override {
    for (const std::uint32_t actor : picker_.NextFrame()) DriftNode(actor);
    world_.Update(kDt);
  }

 private:
  ActorPicker picker_;
};

enum class Spawning : std::uint8_t { kOneByOne, kAtOnce, kPlaced };

class WarrenSpawn : public WarrenTree {
 public:
  WarrenSpawn(const Setup& setup, ModuleGetter systems, Spawning way)
      : WarrenTree(setup, systems, OnlyRoot), way_(way), actors_(ActorCount(setup.entities)) {
    // No contestant computes matrices here, but the module still keeps track of what is spawned.
    if (systems == modules::scene && way != Spawning::kPlaced)
      Must(world_.SetSystemEnabled("warren::UpdateWorldMatrix", false));
  }

  void Step() override {
    SpawnAll();
    for (const Entity actor : actors_) Must(world_.Destroy(actor));
    world_.Update(kDt);
  }
  std::uint64_t Checksum() override {
    if (way_ == Spawning::kPlaced)
      Must(world_.SetSystemEnabled("warren::UpdateWorldMatrix", false));
    SpawnAll();
    return SubtreeChecksum(world_.Root(), Getter(), [&](Entity parent, const auto& visit) {
      for (const Entity child : world_.Children(parent)) {
        if (child != background_) visit(child);
      }
    });
  }

 private:
  void SpawnAll() {
    const bool at_once = way_ == Spawning::kAtOnce;
    if (at_once) actors_ = *world_.SpawnMany("Actor", world_.Root(), actors_.size());
    for (std::size_t actor = 0; actor < actors_.size(); ++actor)
      actors_[actor] = at_once ? Cast(actors_[actor], actor) : Spawn(actor);
    world_.Update(kDt);
  }

  Spawning way_;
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

const Enrolment kWarrenForest(
    {{"W3", "warren", Make<WarrenPlace, Forest>},
     {"W4", "warren", Make<WarrenTree, modules::bench_paint, Forest>},
     {"W5", "warren", Make<WarrenSpawn, modules::scene, Spawning::kOneByOne>},
     {"W5", "warren-many", Make<WarrenSpawn, modules::scene, Spawning::kAtOnce>},
     {"W5", "warren-placed", Make<WarrenSpawn, modules::scene, Spawning::kPlaced>},
     {"W5", "warren-sceneless", Make<WarrenSpawn, modules::bench_base, Spawning::kOneByOne>},
     {"W6", "warren", Make<WarrenChurn>},
     {"W7", "warren", Make<WarrenWind>},
     {"W11", "warren", Make<WarrenPlace, Chain>},
     {"W16", "warren", Make<WarrenFewMove>},
     {"still", "warren", Make<WarrenTree, modules::scene, Forest>},
     {"idle", "warren", Make<WarrenIdle>}});

}  // namespace
}  // namespace bench
