// Where the module meets the world: its extension, its hooks, its systems and its calls.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "simulation.h"
#include "warren/errors.h"
#include "warren/extension.h"
#include "warren/introspection.h"
#include "warren/system.h"

namespace warren {
namespace {

/// The entities whose `T` came with a replica, which a checkpoint must bring back.
template <class T>
class Remotes {
 public:
  void Add(World& world, Entity entity) {
    if (entities_.size() > 2 * when_pruned_) Prune(world);
    entities_.push_back(entity);
  }

  const std::vector<Entity>& Prune(World& world) {
    std::erase_if(entities_, [&](Entity entity) {
      const auto* data = world.GetRuntimeData<T>(entity);
      return data == nullptr || !data->remote;
    });
    std::ranges::sort(entities_, {}, &Entity::Bits);
    entities_.erase(std::unique(entities_.begin(), entities_.end()), entities_.end());
    when_pruned_ = entities_.size();
    return entities_;
  }

  void Restore(World& world, physics::Survey& survey, const std::vector<Entity>& entities) {
    Mark(world, survey, false);
    entities_ = entities;
    Mark(world, survey, true);
  }

 private:
  void Mark(World& world, physics::Survey& survey, bool remote) {
    for (const Entity entity : entities_) {
      if (auto* data = world.GetRuntimeData<T>(entity)) data->remote = remote;
      survey.Doubt(entity);
    }
  }

  /// Also some whose component was remote.
  std::vector<Entity> entities_;
  std::size_t when_pruned_ = 0;
};

/// Owns a world's simulation.
class PhysicsEngine : public Extension {
 public:
  explicit PhysicsEngine(World& world) : simulation(world), world_(world) {
    // The world gives an input's service out as const.
    world.SetService(const_cast<PhysicsQueries*>(&simulation.Queries()));
  }

  WARREN_DECLARE_EXTENSION

  template <class T>
  void MakeRemote(Component<T>& component, Remotes<T>& remotes) {
    if (component.GetRuntimeData().remote) return;
    remotes.Add(world_, component.GetEntity());
    component.GetRuntimeData().remote = true;
    simulation.GetSurvey().Doubt(component.GetEntity());
  }

  void BeforeHandlers() override { simulation.Follow(); }
  void BeforeSystems() override { simulation.Follow(); }

  void OnCapture(std::any& state) override {
    if (!state.has_value()) state.emplace<Captured>();
    Captured& captured = *std::any_cast<Captured>(&state);
    captured.remote_bodies = remote_bodies.Prune(world_);
    captured.remote_characters = remote_characters.Prune(world_);
    simulation.RememberKinematic(captured.kinematic);
  }

  void OnRestore(const std::any& state) override {
    const Captured& captured = *std::any_cast<Captured>(&state);
    remote_bodies.Restore(world_, simulation.GetSurvey(), captured.remote_bodies);
    remote_characters.Restore(world_, simulation.GetSurvey(), captured.remote_characters);
    simulation.Resume(captured.kinematic);
  }

  void OnLoad(const LoadedPart& part) override {
    if (part.whole) simulation.Resume({});
  }

  physics::Simulation simulation;
  Remotes<RigidBody> remote_bodies;
  Remotes<CharacterController> remote_characters;
  std::optional<CachedQuery> predicted;

 private:
  /// What a checkpoint needs that is in no component.
  struct Captured {
    std::vector<Entity> remote_bodies;
    std::vector<Entity> remote_characters;
    PhysicsState kinematic;
  };

  World& world_;
};

/// On a network client, takes the steps that the server will take for the client's own characters.
class PredictCharacters : public System {
 public:
  WARREN_DECLARE_SYSTEM(SYSTEM_PHYSICS)
  WARREN_RUNS_ON(kPredicted)
  WARREN_RUN_BEFORE("warren::StepPhysics")

  static void Run(World& world, float dt) {
    const auto* session = world.Get<NetworkSession>(world.Root());
    if (session == nullptr || session->self == 0) return;
    PhysicsEngine& engine = GetExtension<PhysicsEngine>(world);
    if (!engine.predicted) {
      engine.predicted = *world.CreateQuery(
          QueryFilter().Include<CharacterController>().Include<NetworkPredicted>());
    }
    engine.simulation.Foresee(engine.predicted->Entities(), dt);
  }
};

class StepPhysics : public System {
 public:
  WARREN_DECLARE_SYSTEM(SYSTEM_PHYSICS)

  static void Run(World& world, float dt) {
    if (!world.Has<PhysicsState>(world.Root())) world.Add<PhysicsState>(world.Root());
    GetExtension<PhysicsEngine>(world).simulation.Update(dt);
  }
};

Status Without(const World& world, std::string_view code, const char* call) {
  return ReportUnlessRead<Status>(
      world, Error(code, call, " needs a world with warren::modules::physics()"));
}

}  // namespace

template <>
void OnLoaded<RigidBody>(Component<RigidBody>& component, ComponentLoadHandles& handles,
                         bool /*bWasPreviouslyCalled*/) {
  if (handles.Reason() != LoadReason::kReplicate) return;
  PhysicsEngine& engine = *FindExtension<PhysicsEngine>(component.GetWorld());
  engine.MakeRemote(component, engine.remote_bodies);
}

template <>
void OnLoaded<CharacterController>(Component<CharacterController>& component,
                                   ComponentLoadHandles& handles, bool /*bWasPreviouslyCalled*/) {
  if (handles.Reason() != LoadReason::kReplicate) return;
  PhysicsEngine& engine = *FindExtension<PhysicsEngine>(component.GetWorld());
  engine.MakeRemote(component, engine.remote_characters);
}

void RuntimeData<PhysicsState>::WarrenStore(PhysicsState& state, StoreFor purpose,
                                            Status& /*warnings*/) const {
  if (simulation != nullptr) simulation->Remember(state, purpose);
}

const PhysicsQueries& QueryPhysics(World& world) {
  auto* engine = FindExtension<PhysicsEngine>(world);
  if (engine == nullptr) {
    std::fputs("warren: QueryPhysics needs a world with warren::modules::physics()\n", stderr);
    std::abort();
  }
  if (MayChangeStructure(world)) engine->simulation.Follow();
  return engine->simulation.Queries();
}

Status StepCharacter(World& world, Entity character, float dt) {
  auto* engine = FindExtension<PhysicsEngine>(world);
  if (engine == nullptr) return Without(world, physics::Code::kBadCharacter, "StepCharacter");
  return ReportUnlessRead(world, engine->simulation.StepCharacter(character, dt));
}

Status AddCollisionMesh(World& world, CollisionMesh mesh) {
  auto* engine = FindExtension<PhysicsEngine>(world);
  if (engine == nullptr) return Without(world, physics::Code::kBadMesh, "AddCollisionMesh");
  return ReportUnlessRead(world,
                          engine->simulation.GetSurvey().Reader().Forms().Add(std::move(mesh)));
}

}  // namespace warren
