// Where the module meets the world: its hook and its system.

#include "simulation.h"
#include "warren/system.h"

namespace warren {

template <>
void OnLoaded<RigidBody>(Component<RigidBody>& component, ComponentLoadHandles& handles,
                         bool /*bWasPreviouslyCalled*/) {
  if (handles.Reason() == LoadReason::kReplicate) component.GetRuntimeData().remote = true;
}

namespace {

class StepPhysics : public System {
 public:
  WARREN_DECLARE_SYSTEM(SYSTEM_PHYSICS)

  static void Run(World& world, float dt) {
    const Entity root = world.Root();
    if (!world.Has<PhysicsState>(root)) world.Add<PhysicsState>(root);
    auto& simulation = world.GetRuntimeData<PhysicsState>(root)->simulation;
    if (simulation == nullptr) simulation = std::make_shared<physics::Simulation>(world);
    simulation->Update(dt);
  }
};

}  // namespace
}  // namespace warren
