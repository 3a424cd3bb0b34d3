// Where the module meets the world: its extension, its hook and its system.

#include <algorithm>
#include <optional>

#include "simulation.h"
#include "warren/extension.h"
#include "warren/system.h"

namespace warren {
namespace {

/// Owns a world's simulation. That starts afresh after a load or a restore, so that nothing which
/// Bullet remembers of the abandoned world bears on what follows.
class PhysicsEngine : public Extension {
 public:
  explicit PhysicsEngine(World& world) : world_(world), faults_(world) {}

  WARREN_DECLARE_EXTENSION

  void Update(float dt) {
    if (!simulation_) simulation_.emplace(world_, faults_, std::exchange(resumed_, {}));
    simulation_->Update(dt);
  }

  /// Call it before the entity's `RigidBody` becomes remote.
  void AddRemote(Entity entity) {
    if (remote_.size() > 2 * remote_when_pruned_) PruneRemote();
    remote_.push_back(entity);
  }

  void BeforeReplace() override {
    simulation_.reset();
    resumed_.clear();
  }

  void OnCapture(std::any& state) override {
    if (!state.has_value()) state.emplace<Captured>();
    Captured& captured = *std::any_cast<Captured>(&state);
    PruneRemote();
    captured.remote = remote_;
    captured.poses = resumed_;
    if (simulation_) simulation_->ListKinematicPoses(captured.poses);
  }

  void OnRestore(const std::any& state) override {
    const Captured& captured = *std::any_cast<Captured>(&state);
    SetRemote(false);
    remote_ = captured.remote;
    SetRemote(true);
    resumed_ = captured.poses;
  }

 private:
  /// What a checkpoint needs that is in no component.
  struct Captured {
    std::vector<Entity> remote;
    physics::KinematicPoses poses;
  };

  void PruneRemote() {
    std::erase_if(remote_, [&](Entity entity) {
      const auto* data = world_.GetRuntimeData<RigidBody>(entity);
      return data == nullptr || !data->remote;
    });
    std::sort(remote_.begin(), remote_.end(),
              [](Entity a, Entity b) { return a.Bits() < b.Bits(); });
    remote_.erase(std::unique(remote_.begin(), remote_.end()), remote_.end());
    remote_when_pruned_ = remote_.size();
  }

  void SetRemote(bool remote) {
    for (const Entity entity : remote_) {
      if (auto* data = world_.GetRuntimeData<RigidBody>(entity)) data->remote = remote;
    }
  }

  World& world_;
  physics::Faults faults_;
  std::optional<physics::Simulation> simulation_;
  /// From a restore until the simulation starts.
  physics::KinematicPoses resumed_;
  /// Every entity whose body is remote, and some whose body was.
  std::vector<Entity> remote_;
  std::size_t remote_when_pruned_ = 0;
};

class StepPhysics : public System {
 public:
  WARREN_DECLARE_SYSTEM(SYSTEM_PHYSICS)

  static void Run(World& world, float dt) {
    if (!world.Has<PhysicsState>(world.Root())) world.Add<PhysicsState>(world.Root());
    GetExtension<PhysicsEngine>(world).Update(dt);
  }
};

}  // namespace

template <>
void OnLoaded<RigidBody>(Component<RigidBody>& component, ComponentLoadHandles& handles,
                         bool /*bWasPreviouslyCalled*/) {
  if (handles.Reason() != LoadReason::kReplicate || component.GetRuntimeData().remote) return;
  FindExtension<PhysicsEngine>(component.GetWorld())->AddRemote(component.GetEntity());
  component.GetRuntimeData().remote = true;
}

}  // namespace warren
