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

class WarrenSpawn : public WarrenTree {
 public:
  WarrenSpawn(const Setup& setup, ModuleGetter systems)
      : WarrenTree(setup, systems, OnlyRoot), actors_(ActorCount(setup.entities)) {
    // No contestant computes matrices here, but the module still keeps track of what is spawned.
    if (systems == modules::scene)
      Must(world_.SetSystemEnabled("warren::UpdateWorldMatrix", false));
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

const Enrolment kWarrenForest({{"W3", "warren", Make<WarrenPlace, Forest>},
                               {"W4", "warren", Make<WarrenTree, modules::bench_paint, Forest>},
                               {"W5", "warren", Make<WarrenSpawn, modules::scene>},
                               {"W5", "warren-sceneless", Make<WarrenSpawn, modules::bench_base>},
                               {"W6", "warren", Make<WarrenChurn>},
                               {"W7", "warren", Make<WarrenWind>},
                               {"W11", "warren", Make<WarrenPlace, Chain>},
                               {"W16", "warren", Make<WarrenFewMove>},
                               {"still", "warren", Make<WarrenTree, modules::scene, Forest>},
                               {"idle", "warren", Make<WarrenIdle>}});

}  // namespace
}  // namespace bench
